/* Sets the browser up from the command line, and runs it. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "fabscope/logs/logs.h"
#include "fabscope/mad/local.h"
#include "fabscope/ui/ui.h"
#include "run.h"
#include "source.h"

static struct ui_port_choice *list_ports(void *context, size_t *count)
{
	const struct source *source = context;
	struct local_port *ports = local_ports(count);
	struct ui_port_choice *choices = xcalloc(*count, sizeof(*choices));

	for (size_t i = 0; i < *count; i++) {
		text_copy(choices[i].name, sizeof(choices[i].name), ports[i].name);
		text_copy(choices[i].detail, sizeof(choices[i].detail), ports[i].detail);
		choices[i].usable = ports[i].usable;
		choices[i].current = strcmp(ports[i].name, source->port_name) == 0;
	}
	free(ports);
	return choices;
}

static struct store *change_port(void *context, const char *name, struct error *err)
{
	struct source *source = context;

	return source_change_port(source, name, err) < 0 ? NULL : source->store;
}

static int browse(struct source *source, struct error *err)
{
	const struct options *options = source->options;
	const struct configuration *configuration = source->configuration;
	bool on_local_port = *source->port_name;
	struct ui_setup setup = {
		.store = source->store,
		.settings = &configuration->settings,
		.thresholds = { &configuration->thresholds[DIALECT_IB],
				&configuration->thresholds[DIALECT_OPA] },
		.against = source->against,
		.plan = source->plan,
		.focus = options->focus,
		.source = options->source,
		.destination = options->destination,
		.starts_on_events = source->has_logs_alone,
		.detail = options->detail,
		.context = source,
		.list_ports = on_local_port ? list_ports : NULL,
		.change_port = on_local_port ? change_port : NULL,
	};

	/* Standard input may have been one of the files. */
	if (!isatty(STDIN_FILENO) && !freopen("/dev/tty", "r", stdin))
		return error_set(err, "cannot read keys from the terminal: %s", strerror(errno));
	if (source->discovery && discover_start(source->discovery, err) < 0)
		return -1;
	if (source->logs &&
	    logs_follow(source->logs, source->store, source->has_logs_alone, err) < 0)
		return -1;
	/* The browser catches these. One more, as it leaves, must not leave a beacon lit. */
	signal(SIGHUP, SIG_IGN);
	signal(SIGINT, SIG_IGN);
	signal(SIGTERM, SIG_IGN);
	return ui_run(&setup, err);
}

int run_browser(const struct options *options, const struct configuration *configuration,
		struct error *err)
{
	struct source source;

	ui_keep_messages();

	int result = source_open(&source, options, configuration, DATA_ALL, err);

	if (result == 0)
		result = browse(&source, err);
	source_close(&source);
	return result;
}
