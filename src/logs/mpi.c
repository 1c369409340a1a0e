#include "mpi.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "fabscope/base/alloc.h"
#include "words.h"

enum { HOST_LIMIT = 100000, PAIR_LIMIT = 2000000, HELP_LINE_LIMIT = 24, NAME_SIZE = 64 };
enum { SHORTEST_LINE = 16 };

/* A help message, by words of its first line. Without `words`, two hosts cannot talk at all. */
struct mpi_complaint {
	const char *title, *words, *advice;
};

#define SEE_THE_PORT "See whether its port is active, and what ibv_devinfo says on that host."

static const struct mpi_complaint complaints[] = {
	{ "error initializing an OpenFabrics device", "failed to start",
	  SEE_THE_PORT " Under the ucx pml this is harmless." },
	{ "there are no active ports detected", "has no active port", SEE_THE_PORT },
	{ "No OpenFabrics connection schemes reported", "has no connection scheme that works",
	  "The port may have no LID, or the rdmacm and udcm modules are missing." },
	{ "infiniband ports on a device", "is left out by Open MPI's policy",
	  "Use the ucx pml, or --mca btl_openib_allow_ib true." },
	{ "unable to find any relevant network interfaces", "was not found", SEE_THE_PORT },
	{ "failed to initialize while trying to", "could not lock memory",
	  "Raise the memlock limit of the job: ulimit -l unlimited." },
	{ "was unable to open an endpoint", "could not be opened by PSM", SEE_THE_PORT },
	{ "failed an OFI Libfabric library call", "failed in libfabric", SEE_THE_PORT },
	{ "MPI processes are unable to reach each other", NULL,
	  "The two hosts share no transport: see --mca btl, and their adapters." },
};

/* Without its domain, since the same host is written both ways. */
static struct bytes short_host(struct bytes name)
{
	const char *dot = memchr(name.data, '.', name.size);

	if (dot && !isdigit(*(const unsigned char *)name.data))
		name.size = dot - (const char *)name.data;
	return name;
}

/* The host of the last "[host:pid]" before `message`, or an empty range. */
static struct bytes speaker(const char *line, const char *message)
{
	for (const char *open = message; (open = memrchr(line, '[', open - line));) {
		size_t length = strcspn(open + 1, ":] ,[");

		if (length && open[1 + length] == ':' && isdigit((unsigned char)open[2 + length]))
			return short_host((struct bytes){ open + 1, length });
	}
	return (struct bytes){ "", 0 };
}

static struct mpi_host *edit_host(struct mpi_reader *reader, struct bytes name, uint32_t *id)
{
	struct logbook *book = reader->scribe->book;
	text_id text = scribe_text(reader->scribe, name);
	struct mpi_host *host =
		text ? logbook_edit(book, &book->hosts, log_host_key(name.data, name.size),
				    sizeof(*host), HOST_LIMIT, id)
		     : NULL;

	if (host && !host->name)
		host->name = text;
	return host;
}

static struct mpi_pair *edit_pair(struct mpi_reader *reader, struct bytes from, struct bytes to)
{
	struct logbook *book = reader->scribe->book;
	uint32_t a, b;

	if (!edit_host(reader, from, &a) || !edit_host(reader, to, &b))
		return NULL;

	struct mpi_pair *pair = logbook_edit(book, &book->pairs, mpi_pair_key(a, b), sizeof(*pair),
					     PAIR_LIMIT, NULL);

	if (pair) {
		pair->hosts[0] = a;
		pair->hosts[1] = b;
	}
	return pair;
}

static text_id with_item(struct mpi_reader *reader, text_id list, struct bytes item)
{
	const char *held = logbook_text(reader->scribe->book, list);
	char joined[2 * NAME_SIZE];

	for (const char *at = held; *at; at += strcspn(at, ","), at += *at == ',')
		if (strcspn(at, ",") == item.size && memcmp(at, item.data, item.size) == 0)
			return list;

	int length = snprintf(joined, sizeof(joined), "%s%s%.*s", held, *held ? "," : "",
			      (int)MIN(item.size, NAME_SIZE), (const char *)item.data);

	return length < (int)sizeof(joined)
		       ? scribe_text(reader->scribe, (struct bytes){ joined, length })
		       : list;
}

static bool is_one_of(struct bytes word, const char *words)
{
	char padded[NAME_SIZE];

	snprintf(padded, sizeof(padded), " %.*s ", (int)word.size, (const char *)word.data);
	return strstr(words, padded);
}

/* "Using tcp btl for send to [[700,1],3] on node n3", or "Not using ... because ..." */
static void read_btl(struct mpi_reader *reader, struct bytes host, const char *words)
{
	struct bytes btl = span_until(after(words, "sing "), " ");
	struct bytes peer = short_host(span_until(after(words, " on node "), " \t"));
	struct bytes why = span_until(after(words, " because "), "");
	/* The host may be named by its address here. */
	bool is_local =
		text_starts_with(words, "Using ") && is_one_of(btl, " self sm vader smcuda ");
	struct mpi_pair *pair = btl.size ? edit_pair(reader, host, is_local ? host : peer) : NULL;
	char reason[ENTRY_TEXT_SIZE];

	if (pair && text_starts_with(words, "Using ")) {
		pair->used = with_item(reader, pair->used, btl);
	} else if (pair && why.size) {
		snprintf(reason, sizeof(reason), "not %.*s, because %.*s", (int)btl.size,
			 (const char *)btl.data, (int)why.size, (const char *)why.data);
		pair->reason = scribe_text(reader->scribe, span_until(reason, ""));
	}
}

/* The same words choose a pml and an mtl. */
static void read_selection(struct mpi_reader *reader, struct bytes name, const char *words)
{
	struct mpi_host *host = edit_host(reader, name, NULL);
	struct bytes component = span_until(words + (*words == '['), " ]");

	if (!host ||
	    (!strstr(words, " selected") && !strstr(words, "best priority") && *words != '[') ||
	    strstr(words, "not selected"))
		return;
	if (is_one_of(component, " ob1 ucx cm yalla pami bfo csum ubcl "))
		host->pml = scribe_text(reader->scribe, component);
	else if (is_one_of(component, " psm psm2 ofi mxm portals4 mx "))
		host->mtl = scribe_text(reader->scribe, component);
}

/* "checking my pml ucx against rank=0 pml ucx" */
static void read_pml_check(struct mpi_reader *reader, struct bytes name, const char *words)
{
	struct mpi_host *host = edit_host(reader, name, NULL);

	if (host)
		host->pml = scribe_text(reader->scribe, span_until(words, " "));
}

static void read_start(struct mpi_reader *reader, struct bytes name, const char *words)
{
	struct mpi_host *host = edit_host(reader, name, NULL);

	if (host && !host->failure && text_starts_with(words, "openib returned failure"))
		host->failure = scribe_text(reader->scribe,
					    span_until("its openib btl failed to start", ""));
}

static void read_provider(struct mpi_reader *reader, struct bytes name, const char *words)
{
	struct mpi_host *host = edit_host(reader, name, NULL);

	if (host)
		host->carrier = with_item(reader, host->carrier, span_until(words, ""));
}

/* UCX at its info level: "ep_cfg[1]: tag(rc_mlx5/mlx5_0:1 tcp/ib0);" */
static void read_ucx_lanes(struct mpi_reader *reader, struct bytes name, const char *words)
{
	struct mpi_host *host = edit_host(reader, name, NULL);

	/* Only the pml asks UCX for tag matching. */
	if (host && !host->pml && strstr(words, "tag("))
		host->pml = scribe_text(reader->scribe, span_until("ucx", ""));
	for (const char *lane = after(words, "tag("); host && lane && *lane && *lane != ')';
	     lane += strcspn(lane, " )"), lane += *lane == ' ') {
		struct bytes transport = span_until(lane, "/ )");

		if (transport.size &&
		    !is_one_of(transport, " self sysv posix cma knem xpmem cuda_copy "
					  "cuda_ipc gdr_copy rocm_copy rocm_ipc "))
			host->carrier = with_item(reader, host->carrier, transport);
	}
}

/* What UCX uses within a host says nothing of what it uses between two. */
static void read_ucx_local_lanes(struct mpi_reader *reader, struct bytes name, const char *words)
{
	read_ucx_lanes(reader, name, strstr(words, "tag(") ? "tag()" : "");
}

/* A complaint of one line, from a library below Open MPI. */
static void enter_failure(struct mpi_reader *reader, struct bytes name, const char *library,
			  const char *words, const char *line)
{
	struct mpi_host *host = edit_host(reader, name, NULL);
	struct entry entry;

	entry_begin(&entry, LOG_ADAPTER_FAILED, 0);
	entry.event.subject.host = scribe_text(reader->scribe, name);
	entry.event.advice = SEE_THE_PORT;
	entry.varies = true;
	entry_add_raw(&entry, line);
	entry_say(&entry, "%s: %s", library, words + strspn(words, " "));
	scribe_enter(reader->scribe, &entry);
	if (host && !host->failure)
		host->failure = scribe_text(reader->scribe, span_until(entry.text, ""));
}

static bool read_ucx_complaint(struct mpi_reader *reader, const char *line)
{
	static const char *const signs[] = { "not available", "ibv_", "mlx5dv_", "retry count",
					     "no active messages transport" };
	const char *level = after(line, " UCX ");

	if (!level)
		return false;
	level += strspn(level, " ");

	struct bytes host = speaker(line, level);

	if (!host.size || !(text_starts_with(level, "WARN ") || text_starts_with(level, "ERROR ")))
		return false;
	for (size_t i = 0; i < COUNT_OF(signs); i++)
		if (strstr(level, signs[i])) {
			enter_failure(reader, host, "UCX", strchr(level, ' '), line);
			return true;
		}
	return false;
}

static void read_aggregate(struct mpi_reader *reader, struct bytes name, const char *words)
{
	(void)name;
	if (strstr(words, "openib") || strstr(words, "no-nics") || strstr(words, "psm"))
		reader->scribe->book->has_hidden_failures = true;
}

static const struct {
	const char *label;
	void (*read)(struct mpi_reader *reader, struct bytes host, const char *words);
} rules[] = {
	{ "mca: bml: ", read_btl },
	{ "select: component ", read_selection },
	{ "mtl) Selected component ", read_selection },
	{ "select: init of component ", read_start },
	{ " selected ", read_selection },
	{ "mtl:ofi:provider: ", read_provider },
	{ "mtl:ofi:prov: ", read_provider },
	{ "checking my pml ", read_pml_check },
	{ "self cfg#", read_ucx_local_lanes },
	{ "intra-node cfg#", read_ucx_local_lanes },
	{ "cfg[", read_ucx_lanes },
	{ "cfg#", read_ucx_lanes },
	{ " sent help message ", read_aggregate },
};

void mpi_flush(struct mpi_reader *reader)
{
	const struct mpi_complaint *complaint = reader->complaint;
	struct bytes name = span_until(reader->host, "");
	struct entry *entry = &reader->entry;

	if (!complaint)
		return;
	reader->complaint = NULL;
	entry->event.subject.host = scribe_text(reader->scribe, name);
	entry->event.advice = complaint->advice;
	if (complaint->words) {
		struct mpi_host *host = edit_host(reader, name, NULL);

		entry_say(entry, "its adapter %s%s%s", reader->device, *reader->device ? " " : "",
			  complaint->words);
		if (host && !host->failure_is_explained) {
			host->failure = scribe_text(reader->scribe, span_until(entry->text, ""));
			host->failure_is_explained = true;
		}
	} else {
		struct mpi_pair *pair = edit_pair(reader, name, span_until(reader->peer, ""));

		entry_say(entry, "MPI cannot reach %s", *reader->peer ? reader->peer : "a peer");
		if (pair)
			pair->used = scribe_text(reader->scribe, span_until("none", ""));
	}
	scribe_enter(reader->scribe, entry);
}

static void copy_word(char *buffer, struct bytes word)
{
	snprintf(buffer, NAME_SIZE, "%.*s", (int)word.size, (const char *)word.data);
}

static void continue_help(struct mpi_reader *reader, const char *line)
{
	const char *host = after(line, "ost:"), *device = after(line, "Local device:");

	if (strstr(line, "--------") || !reader->lines_left--) {
		mpi_flush(reader);
		return;
	}
	entry_add_raw(&reader->entry, line);
	device = device ? device : after(line, "Local adapter:");
	if (host)
		copy_word(*reader->host ? reader->peer : reader->host,
			  short_host(span_until(host, " ")));
	if (device)
		copy_word(reader->device, span_until(device, " "));
}

static bool begin_help(struct mpi_reader *reader, const char *line)
{
	for (size_t i = 0; i < COUNT_OF(complaints); i++) {
		if (!strstr(line, complaints[i].title))
			continue;
		mpi_flush(reader);
		reader->complaint = &complaints[i];
		reader->lines_left = HELP_LINE_LIMIT;
		reader->host[0] = reader->peer[0] = reader->device[0] = '\0';
		entry_begin(&reader->entry, LOG_ADAPTER_FAILED, 0);
		entry_add_raw(&reader->entry, line);
		return true;
	}
	return false;
}

static bool read_spoken(struct mpi_reader *reader, const char *line)
{
	for (size_t i = 0; i < COUNT_OF(rules); i++) {
		const char *label = strstr(line, rules[i].label);
		struct bytes host = label ? speaker(line, label) : (struct bytes){ 0 };

		if (host.size) {
			rules[i].read(reader, host, label + strlen(rules[i].label));
			return true;
		}
	}
	return false;
}

/* "n1.53882PSM2 no hfi units are active (err=23)", or "n1:pid53882: PSM3 can't open ..." */
static bool read_psm(struct mpi_reader *reader, const char *line)
{
	const char *library = strstr(line, "PSM"), *start = library;

	if (!library || !strstr(library, "(err="))
		return false;
	while (start > line && start[-1] == ' ')
		start--;
	while (start > line && !strchr(" >", start[-1]))
		start--;
	start += *start == ':';

	struct bytes name = span_until(start, ".: ");

	if (start + name.size >= library)
		return false;
	enter_failure(reader, name, "PSM", library + strcspn(library, " "), line);
	return true;
}

/* Keeps a btl's line that a mail program has wrapped before the peer's name. */
static bool hold_wrapped(struct mpi_reader *reader, const char *line)
{
	if (!strstr(line, "mca: bml: ") || !strstr(line, "sing ") ||
	    span_until(after(line, " on node "), "").size)
		return false;
	snprintf(reader->held, sizeof(reader->held), "%.*s", (int)span_until(line, "").size,
		 (const char *)span_until(line, "").data);
	return true;
}

bool mpi_line(struct mpi_reader *reader, const char *line)
{
	char joined[2 * sizeof(reader->held)];

	if (!*reader->held && !reader->complaint && strnlen(line, SHORTEST_LINE) < SHORTEST_LINE)
		return false;
	if (*reader->held && !strchr(line, '[')) {
		snprintf(joined, sizeof(joined), "%s %s", reader->held,
			 line + strspn(line, "> \t"));
		line = joined;
	}
	reader->held[0] = '\0';
	if (line != joined && hold_wrapped(reader, line))
		return true;
	if ((strchr(line, '[') && read_spoken(reader, line)) || read_psm(reader, line) ||
	    read_ucx_complaint(reader, line) || begin_help(reader, line)) {
		reader->scribe->book->mpi_lines++;
		return true;
	}
	if (reader->complaint)
		continue_help(reader, line);
	return false;
}
