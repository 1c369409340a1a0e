#include "host.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fabscope/format/load.h"
#include "fabscope/mad/mad.h"
#include "fabscope/model/opa.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct host the_host;

__attribute__((noreturn)) static void give_up(const char *what, const char *why)
{
	fprintf(stderr, "simumad: %s: %s\n", what, why);
	_Exit(EXIT_FAILURE);
}

static struct sim *make_simulator(const char *what)
{
	struct dataset dataset;
	struct sim *sim = NULL;
	struct error err;

	if (sim_is_builtin(what))
		sim = sim_builtin(what, &err);
	else if (format_load(&what, 1, DATA_ALL, &dataset, &err) == 0)
		sim = sim_from_dataset(&dataset, &err);
	if (!sim)
		give_up(what, err.message);
	return sim;
}

static struct subnet *make_subnet(const char *what)
{
	const char *service = getenv("SIMUMAD_SERVICE_US");
	const char *m_key = getenv("SIMUMAD_M_KEY");
	bool limited = getenv("SIMUMAD_LIMITED");
	struct sim *sim = make_simulator(what);
	const struct view *truth = sim_truth(sim);
	const struct fabric *fabric = truth->fabric;
	struct subnet subnet = {
		.sim = sim,
		.transport = sim_transport(sim),
		.dialect = fabric->dialect,
		.node_guid = fabric_node_of(fabric, fabric->local_port)->guid,
		.port_guid = fabric_port(fabric, fabric->local_port)->guid,
		.prefix = fabric->subnet_prefix,
		/* Omni-Path's usual table, in which the default index is wrong for management. */
		.pkeys = { 0x8001, PKEY_LIMITED, limited ? 0 : PKEY_FULL },
	};

	if (subnet.dialect == DIALECT_IB) {
		memset(subnet.pkeys, 0, sizeof(subnet.pkeys));
		subnet.pkeys[0] = limited ? PKEY_LIMITED : PKEY_FULL;
	}
	view_release(truth);
	if (m_key)
		sim_set_m_key(sim, NO_NODE, strtoull(m_key, NULL, 0));
	if (service)
		sim_set_service_time(sim, (unsigned)strtoul(service, NULL, 10));
	sim_limit_membership(sim, limited);
	return xmemdup(&subnet, sizeof(subnet));
}

static unsigned trait_named(const char *name)
{
	static const char *const names[] = {
		"down", "ethernet", "unreadable", "denied", "smi", "gsi",
	};

	for (unsigned i = 0; i < COUNT_OF(names); i++)
		if (strcmp(name, names[i]) == 0)
			return 1U << i;
	give_up(name, "no such trait");
}

static void add_port(char *word)
{
	static const char own_fabric[] = "fabric=";
	struct host_port port = { xstrdup(strsep(&word, ":")), 1, 0, the_host.first_subnet };

	for (const char *trait; (trait = strsep(&word, ":"));) {
		if (text_starts_with(trait, own_fabric))
			port.subnet = make_subnet(trait + strlen(own_fabric));
		else
			port.traits |= trait_named(trait);
	}
	for (size_t i = 0; i < the_host.ports.count; i++)
		port.number += strcmp(the_host.ports.items[i].device, port.device) == 0;
	LIST_ADD(&the_host.ports, port);
}

static void set_up(void)
{
	const char *what = getenv("SIMUMAD_FABRIC"), *devices = getenv("SIMUMAD_DEVICES");
	char *words, *rest;

	if (!what)
		give_up("SIMUMAD_FABRIC", "not set");
	the_host.first_subnet = make_subnet(what);
	if (!devices)
		devices = the_host.first_subnet->dialect == DIALECT_OPA ? "hfi1_0" : "mlx5_0";
	words = xstrdup(devices);
	for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
		add_port(word);
	free(words);
}

const struct host *host_enter(void)
{
	pthread_mutex_lock(&lock);
	if (!the_host.first_subnet)
		set_up();
	return &the_host;
}

void host_leave(void)
{
	pthread_mutex_unlock(&lock);
}

const struct host_port *host_find_port(const struct host *host, const char *device, int number)
{
	for (size_t i = 0; i < host->ports.count; i++) {
		const struct host_port *port = &host->ports.items[i];

		if (!(port->traits & TRAIT_UNREADABLE) &&
		    (!device || strcmp(device, port->device) == 0) &&
		    (!number || port->number == (unsigned)number))
			return port;
	}
	return NULL;
}

static unsigned lit_beacons(struct sim *sim)
{
	const struct view *truth = sim_truth(sim);
	unsigned count = 0;

	FOR_EACH_PORT(truth->fabric, id) {
		const void *info = fabric_port_record(truth->fabric, id, PORT_INFO).data;

		if (info && truth->fabric->dialect == DIALECT_OPA)
			count += bits_get(info, OPA_PORT_LED_ON);
	}
	view_release(truth);
	return count;
}

__attribute__((destructor)) static void write_stats(void)
{
	const char *path = getenv("SIMUMAD_STATS");
	FILE *file = path && the_host.first_subnet ? fopen(path, "we") : NULL;
	struct sim_stats stats;

	if (!file)
		return;
	stats = sim_stats(the_host.first_subnet->sim);
	fprintf(file,
		"{\"mads\": %" PRIu64 ", \"smps\": %" PRIu64 ", \"sets\": %" PRIu64
		", \"unanswered\": %" PRIu64 ", \"peak_smps\": %u, \"peak_others\": %u"
		", \"peak_at_agent\": %u, \"beacons\": %u}\n",
		stats.mads, stats.smps, stats.sets, stats.unanswered, stats.peak_smps,
		stats.peak_others, stats.peak_at_agent, lit_beacons(the_host.first_subnet->sim));
	fclose(file);
}
