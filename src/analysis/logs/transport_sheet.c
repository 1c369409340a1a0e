/* What carries an MPI job's traffic between each two hosts, and why. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fabscope/analysis/log_sheets.h"
#include "fabscope/base/sort.h"
#include "places.h"

/* A pml such as ucx names no peers. Up to this many hosts, every pair is listed all the same. */
enum { ALL_PAIRS_LIMIT = 256, PORTS_TEXT_SIZE = 96 };

#define EVERY_OTHER UINT32_MAX

#define HOW_TO_ASK                                                                                 \
	"--mca btl_base_verbose 30 --mca bml_base_verbose 30 --mca pml_base_verbose 10 --mca mtl_base_verbose 10"

struct job_host {
	node_id node;
	uint32_t rank; /* by name */
	bool in_focus, has_peer;
	char ports[PORTS_TEXT_SIZE];
};

struct host_pair {
	uint32_t hosts[2];
	uint32_t logged; /* its mpi_pair, or INDEX_NONE */
};

struct job {
	struct job_host *hosts;
	LIST(struct host_pair) pairs;
};

struct verdict {
	const char *transport;
	const struct mpi_host *bypasser; /* whose pml does not use the btls, or NULL */
	bool uses_fabric, is_local;
};

static bool has_word(const char *list, const char *const *starts)
{
	for (const char *at = list; *at; at += strcspn(at, ",;"), at += *at != '\0')
		for (const char *const *start = starts; *start; start++)
			if (text_starts_with(at, *start))
				return true;
	return false;
}

static const char *const ip_carriers[] = { "tcp", "sockets", "udp",  "net",   "lo",
					   "en",  "eth",     "none", "usnic", NULL };
static const char *const rdma_lanes[] = { "rc", "dc", "ud_", "gga", NULL };

static bool bypasses_btls(const struct logbook *book, const struct mpi_host *host)
{
	return host->mtl ? !host->pml || strcmp(logbook_text(book, host->pml), "cm") == 0
			 : host->pml &&
				   !has_word(logbook_text(book, host->pml),
					     (const char *const[]){ "ob1", "bfo", "csum", NULL });
}

static bool stays_on_ip(const struct logbook *book, const struct mpi_host *host)
{
	const char *carrier = logbook_text(book, host->carrier);

	return has_word(carrier, ip_carriers) && !has_word(carrier, rdma_lanes);
}

static const struct mpi_host *host_at(const struct logbook *book, const struct host_pair *pair,
				      int end)
{
	return logbook_host(book, pair->hosts[pair->hosts[end] == EVERY_OTHER ? 0 : end]);
}

static struct verdict judge(const struct logbook *book, const struct host_pair *pair)
{
	struct verdict verdict = { .is_local = pair->hosts[0] == pair->hosts[1] };
	const struct mpi_host *near = host_at(book, pair, 0), *far = host_at(book, pair, 1);

	if (bypasses_btls(book, near) || bypasses_btls(book, far)) {
		const struct mpi_host *host = bypasses_btls(book, near) ? near : far;
		bool is_mtl = host->mtl &&
			      (!host->pml || strcmp(logbook_text(book, host->pml), "cm") == 0);

		verdict.bypasser = host;
		verdict.transport = logbook_text(book, is_mtl ? host->mtl : host->pml);
		verdict.uses_fabric = !stays_on_ip(book, near) && !stays_on_ip(book, far);
	} else {
		verdict.transport = logbook_text(book, logbook_pair(book, pair->logged)->used);
		verdict.uses_fabric = !has_word(verdict.transport, ip_carriers);
	}
	verdict.uses_fabric &= !verdict.is_local;
	return verdict;
}

static void describe_ports(struct job_host *host, struct places *places)
{
	const struct fabric *fabric = places->view->fabric;

	host->ports[0] = '\0';
	for (node_id id = host->node; id != NO_NODE; id = places_next_adapter(places, id)) {
		FOR_EACH_PORT_OF(fabric_node(fabric, id), each) {
			const struct port *port = fabric_port(fabric, each);
			const char *state = port->state ? port_state_name(port->state) : "up";

			if (port->peer == NO_PORT && port->last_peer != NO_PORT)
				state = "down";
			else if (port->peer == NO_PORT && !port->state)
				continue;
			text_append(host->ports, sizeof(host->ports), ", ", "%s%s%s", state,
				    port->rate.width ? " " : "",
				    rate_text(port_true_rate(port)).text);
		}
	}
	if (host->node == NO_NODE && fabric->node_count)
		text_copy(host->ports, sizeof(host->ports), "not in the fabric");
}

static int compare_host_names(const void *a, const void *b, void *book)
{
	return text_compare_natural(
		logbook_text(book, logbook_host(book, *(const uint32_t *)a)->name),
		logbook_text(book, logbook_host(book, *(const uint32_t *)b)->name));
}

static struct job_host *find_hosts(const struct query *query)
{
	const struct logbook *book = query->view->logs;
	struct job_host *hosts = xcalloc(book->hosts.count, sizeof(*hosts));
	uint32_t *order = xcalloc(book->hosts.count, sizeof(*order));
	struct places places = { .view = query->view };

	for (uint32_t id = 0; id < book->hosts.count; id++) {
		struct job_host *host = &hosts[id];

		order[id] = id;
		host->node =
			places_find_host(&places, logbook_text(book, logbook_host(book, id)->name));
		host->in_focus = !query->focus;
		for (node_id at = host->node; at != NO_NODE; at = places_next_adapter(&places, at))
			host->in_focus |= selection_has_node(query->focus, at);
		describe_ports(host, &places);
	}
	sort_items(order, book->hosts.count, sizeof(*order), compare_host_names, (void *)book);
	for (uint32_t rank = 0; rank < book->hosts.count; rank++)
		hosts[order[rank]].rank = rank;
	free(order);
	places_free(&places);
	return hosts;
}

static void add_pair(struct job *job, uint32_t a, uint32_t b, uint32_t logged)
{
	struct job_host *near = &job->hosts[a], *far = b == EVERY_OTHER ? near : &job->hosts[b];
	bool is_turned = far->rank < near->rank;

	if (a != b)
		near->has_peer = far->has_peer = true;
	if (near->in_focus || far->in_focus)
		LIST_ADD(&job->pairs,
			 (struct host_pair){ { is_turned ? b : a, is_turned ? a : b }, logged });
}

static void add_unnamed_pairs(struct job *job, const struct logbook *book)
{
	uint32_t count = book->hosts.count;

	for (uint32_t a = 0; a < count; a++) {
		if (!bypasses_btls(book, logbook_host(book, a)))
			continue;
		if (count > ALL_PAIRS_LIMIT)
			add_pair(job, a, EVERY_OTHER, INDEX_NONE);
		for (uint32_t b = 0; b < count && count <= ALL_PAIRS_LIMIT; b++) {
			uint32_t logged = index_get(&book->pairs.keys, mpi_pair_key(a, b));
			bool is_done = b < a && bypasses_btls(book, logbook_host(book, b));

			if ((a != b || count == 1) && !is_done &&
			    (logged == INDEX_NONE || !logbook_pair(book, logged)->used))
				add_pair(job, a, b, INDEX_NONE);
		}
	}
}

/* A host and itself are a row only if it has no other, or if even that goes over TCP. */
static void add_logged_pairs(struct job *job, const struct logbook *book, bool local)
{
	for (uint32_t id = 0; id < book->pairs.count; id++) {
		const struct mpi_pair *pair = logbook_pair(book, id);

		if (!pair->used || (pair->hosts[0] == pair->hosts[1]) != local)
			continue;
		if (!local || !job->hosts[pair->hosts[0]].has_peer ||
		    has_word(logbook_text(book, pair->used), ip_carriers))
			add_pair(job, pair->hosts[0], pair->hosts[1], id);
	}
}

static void order_rows(struct sheet *sheet, const struct job *job, const struct logbook *book)
{
	struct keyed_id *order = xcalloc(job->pairs.count, sizeof(*order));

	for (uint32_t id = 0; id < job->pairs.count; id++) {
		const struct host_pair *pair = &job->pairs.items[id];
		uint32_t far = pair->hosts[1] == EVERY_OTHER ? 0 : job->hosts[pair->hosts[1]].rank;

		order[id] =
			(struct keyed_id){ (uint64_t)judge(book, pair).uses_fabric << 63 |
						   (uint64_t)job->hosts[pair->hosts[0]].rank << 32 |
						   far,
					   id };
	}
	sort_by_key(order, job->pairs.count);
	for (size_t i = 0; i < job->pairs.count; i++)
		LIST_ADD(&sheet->rows, order[i].id);
	free(order);
}

static int build(struct sheet *sheet, const struct query *query, struct error *err)
{
	const struct logbook *book = query->view->logs;

	if (!book)
		return error_set(err, "Run an Open MPI job with " HOW_TO_ASK
				      ", and start fabscope with --log on its output.");

	struct job *job = sheet->result = xcalloc(1, sizeof(*job));

	job->hosts = find_hosts(query);
	add_logged_pairs(job, book, false);
	add_unnamed_pairs(job, book);
	add_logged_pairs(job, book, true);
	order_rows(sheet, job, book);
	if (!job->pairs.count && !query->focus)
		text_copy(sheet->note, sizeof(sheet->note),
			  "the output names no transport; run the job with " HOW_TO_ASK
			  ", or set each as in OMPI_MCA_btl_base_verbose=30");
	else if (book->has_hidden_failures)
		text_copy(
			sheet->note, sizeof(sheet->note),
			"Open MPI showed one host's failure for several; --mca orte_base_help_aggregate 0 shows each");
	return 0;
}

static void free_job(void *result)
{
	struct job *job = result;

	free(job->hosts);
	free(job->pairs.items);
	free(job);
}

static const struct host_pair *pair_of(const struct row *row)
{
	return &((const struct job *)row->result)->pairs.items[row->id];
}

static const struct job_host *job_host_at(const struct row *row, int end)
{
	uint32_t host = pair_of(row)->hosts[end];

	return host == EVERY_OTHER ? NULL : &((const struct job *)row->result)->hosts[host];
}

/* Enter goes to the host that is to blame. */
static void locate(struct row *row)
{
	const struct logbook *book = row->view->logs;
	const struct host_pair *pair = pair_of(row);
	struct verdict verdict = judge(book, pair);
	bool blames_far = job_host_at(row, 1) && host_at(book, pair, 1)->failure &&
			  !host_at(book, pair, 0)->failure;

	row->identity = mpi_pair_key(pair->hosts[0], pair->hosts[1]);
	row->node = job_host_at(row, blames_far)->node;
	row->tone = verdict.uses_fabric || verdict.is_local ? TONE_PLAIN : TONE_WARNING;
}

static struct value get_host(struct row *row, const struct field *field)
{
	const struct logbook *book = row->view->logs;

	return value_text(
		job_host_at(row, field->argument)
			? logbook_text(book, host_at(book, pair_of(row), field->argument)->name)
			: "every other");
}

static struct value get_transport(struct row *row, const struct field *field)
{
	const char *used = judge(row->view->logs, pair_of(row)).transport,
		   *self = strstr(used, "self");

	(void)field;
	/* A process talking to itself is no news beside anything else. */
	if (self && self > used)
		return value_printf(row, "%.*s%s", (int)(self - used - 1), used,
				    self + strlen("self"));
	return value_text(self && self[strlen("self")] ? self + strlen("self,") : used);
}

static struct value get_uses_fabric(struct row *row, const struct field *field)
{
	(void)field;
	return value_toned(
		value_text(judge(row->view->logs, pair_of(row)).uses_fabric ? "yes" : "no"),
		row->tone);
}

static struct value explain_bypass(struct row *row, struct verdict verdict)
{
	const struct logbook *book = row->view->logs;
	const struct mpi_host *host = verdict.bypasser, *far = host_at(book, pair_of(row), 1);
	const char *pml = host->pml ? logbook_text(book, host->pml) : "cm";
	const struct mpi_host *teller = stays_on_ip(book, far) || !host->carrier ? far : host;
	char how[CELL_SIZE / 2] = "";

	if (verdict.is_local)
		snprintf(how, sizeof(how), "; both are on one host");
	else if (!verdict.uses_fabric && teller->failure)
		snprintf(how, sizeof(how), "; on %s it uses %s; %s",
			 logbook_text(book, teller->name), logbook_text(book, teller->carrier),
			 logbook_text(book, teller->failure));
	else if (teller->carrier)
		snprintf(how, sizeof(how), "; on %s it uses %s", logbook_text(book, teller->name),
			 logbook_text(book, teller->carrier));
	else if (strcmp(verdict.transport, "ucx") == 0)
		snprintf(how, sizeof(how), "; -x UCX_LOG_LEVEL=info would show a fall back to TCP");
	else if (strcmp(verdict.transport, "ofi") == 0)
		snprintf(how, sizeof(how), "; --mca mtl_base_verbose 100 would show its provider");
	if (strcmp(pml, verdict.transport) == 0)
		return value_printf(row, "the %s pml bypasses the btls%s", pml, how);
	return value_printf(row, "the %s pml with the %s mtl bypasses the btls%s", pml,
			    verdict.transport, how);
}

static struct value explain_fallback(struct row *row)
{
	const struct logbook *book = row->view->logs;

	row->scratch[0] = '\0';
	for (int end = 0; end < 2; end++) {
		const struct mpi_host *host = host_at(book, pair_of(row), end);

		if (host->failure)
			text_append(row->scratch, CELL_SIZE, "; ", "%s: %s",
				    logbook_text(book, host->name),
				    logbook_text(book, host->failure));
	}
	return value_text(
		*row->scratch
			? row->scratch
			: "no faster btl was offered: see --mca btl, and whether both have an adapter");
}

static struct value get_reason(struct row *row, const struct field *field)
{
	const struct logbook *book = row->view->logs;
	struct verdict verdict = judge(book, pair_of(row));

	(void)field;
	if (verdict.bypasser)
		return explain_bypass(row, verdict);
	if (verdict.is_local)
		return value_text("both are on one host");
	if (!verdict.uses_fabric)
		return explain_fallback(row);

	text_id reason = logbook_pair(book, pair_of(row)->logged)->reason;

	return value_text(reason ? logbook_text(book, reason)
				 : "the best btl that both hosts offer");
}

static struct value get_ports(struct row *row, const struct field *field)
{
	const struct job_host *host = job_host_at(row, field->argument);

	return value_text(host && *host->ports ? host->ports : NULL);
}

static bool has_links(const struct query *query, const struct field *field)
{
	(void)field;
	return query->view->fabric->totals.links;
}

/* clang-format off */
static const struct field
host = { "host", "Host", "One of the job's hosts", SHOW_TEXT, 10, 0, get_host, NULL },
peer_host = { "peer_host", "Peer", "The host that it talks to", SHOW_TEXT, 10, 1, get_host, NULL },
transport = { "transport", "Transport", "The btl, pml or mtl that carries their messages",
	SHOW_TEXT, 9, 0, get_transport, NULL },
uses_fabric = { "uses_fabric", "Fabric", "Whether that is RDMA over the fabric; TCP is not, even over IPoIB",
	SHOW_TEXT, 6, 0, get_uses_fabric, NULL },
host_ports = { "host_ports", "Its ports", "The state of the host's ports now",
	SHOW_TEXT, 13, 0, get_ports, has_links },
peer_ports = { "peer_ports", "Peer's ports", "The state of the peer's ports now",
	SHOW_TEXT, 13, 1, get_ports, has_links },
reason = { "reason", "Why", "Why it is that transport", SHOW_TEXT, 28, 0, get_reason, NULL };
/* clang-format on */

const struct sheet_type transport_sheet = {
	.name = "transports",
	.fields = (const struct field *const[]){ &host, &peer_host, &transport, &uses_fabric,
						 &host_ports, &peer_ports, &reason, NULL },
	.build = build,
	.locate = locate,
	.free_result = free_job,
};
