#include "fabscope/mad/local.h"

#include <endian.h>
#include <errno.h>
#include <infiniband/umad.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "fabscope/base/alloc.h"
#include "fabscope/base/verbose.h"
#include "fabscope/model/link.h"
#include "umad_transport.h"

enum { SMI_DISABLED = 1 << 10 }; /* in a port's capability mask */
enum { REASON_LIST_LIMIT = 16 };

struct candidate {
	struct local_port shown;
	struct umad_place place;
	unsigned device_number; /* from 1 */
	uint64_t guid;
	unsigned state;
	bool readable, lacks_smi;
	bool is_plane; /* it only carries the SMPs of another device's port */
	const struct candidate *plane;
};

struct candidates {
	struct candidate *items;
	size_t count, capacity;
};

#define FOR_EACH_CANDIDATE(list, each)                                                             \
	for (struct candidate * (each) = (list)->items; (each) < (list)->items + (list)->count;    \
	     (each)++)

__attribute__((format(printf, 3, 4))) static void judge(struct candidate *candidate, bool usable,
							const char *format, ...)
{
	va_list arguments;

	candidate->shown.usable = usable;
	va_start(arguments, format);
	vsnprintf(candidate->shown.detail, sizeof(candidate->shown.detail), format, arguments);
	va_end(arguments);
}

static void judge_port(struct candidate *candidate, const umad_port_t *port)
{
	if (strcmp(port->link_layer, "InfiniBand") != 0 && strcmp(port->link_layer, "IB") != 0)
		judge(candidate, false, "%s, not InfiniBand or Omni-Path", port->link_layer);
	else if (port->state <= STATE_DOWN)
		judge(candidate, false, "down (%s)", physical_state_name(port->phys_state));
	else if (port->state < STATE_ACTIVE)
		judge(candidate, true, "%s: no subnet manager has made it active",
		      port_state_name(port->state));
	else
		judge(candidate, true, "active, LID %u, SM at LID %u, subnet 0x%016" PRIx64,
		      port->base_lid, port->sm_lid, (uint64_t)be64toh(port->gid_prefix));
}

static void add_device(struct candidates *list, const char *name, unsigned device_number)
{
	struct candidate candidate = { .device_number = device_number };
	umad_ca_t device;

	text_copy(candidate.place.device, sizeof(candidate.place.device), name);
	if (umad_get_ca(name, &device) < 0) {
		text_copy(candidate.shown.name, sizeof(candidate.shown.name), name);
		judge(&candidate, false, "its entries in %s cannot be read", SYS_INFINIBAND);
		LIST_ADD(list, candidate);
		return;
	}
	for (int number = 0; number <= MIN(device.numports, UMAD_CA_MAX_PORTS - 1); number++) {
		const umad_port_t *port = device.ports[number];

		if (!port)
			continue;
		snprintf(candidate.shown.name, sizeof(candidate.shown.name), "%s/%d", name, number);
		candidate.place.number = number;
		candidate.guid = be64toh(port->port_guid);
		candidate.state = MIN(port->state, STATE_ACTIVE);
		candidate.readable = true;
		candidate.lacks_smi = be32toh(port->capmask) & SMI_DISABLED;
		judge_port(&candidate, port);
		LIST_ADD(list, candidate);
	}
	umad_release_ca(&device);
}

/* An adapter with several planes takes SMPs on a second device, which has the same port GUID. */
static void find_plane(struct candidates *list, struct candidate *port)
{
	FOR_EACH_CANDIDATE(list, other) {
		if (other->lacks_smi || !other->guid || other->guid != port->guid)
			continue;
		other->is_plane = true;
		if (!port->plane && other->shown.usable)
			port->plane = other;
	}
	if (!port->plane && port->shown.usable)
		judge(port, false, "it may not send SMPs; a virtual function usually may not");
}

static int compare_names(const void *a, const void *b, void *context)
{
	(void)context;
	return text_compare_natural(*(const char *const *)a, *(const char *const *)b);
}

static struct candidates survey(void)
{
	struct umad_device_node *devices = umad_init() < 0 ? NULL : umad_get_ca_device_list();
	struct candidates list = { 0 };
	LIST(const char *) names = { 0 };

	for (const struct umad_device_node *device = devices; device; device = device->next)
		LIST_ADD(&names, device->ca_name);
	sort_items(names.items, names.count, sizeof(*names.items), compare_names, NULL);
	for (size_t i = 0; i < names.count; i++)
		add_device(&list, names.items[i], (unsigned)i + 1);
	free(names.items);
	umad_free_ca_device_list(devices);
	FOR_EACH_CANDIDATE(&list, each)
		if (each->lacks_smi)
			find_plane(&list, each);
	return list;
}

struct local_port *local_ports(size_t *count)
{
	struct candidates list = survey();
	struct local_port *ports = xcalloc(list.count, sizeof(*ports));

	*count = 0;
	FOR_EACH_CANDIDATE(&list, each)
		if (!each->is_plane)
			ports[(*count)++] = each->shown;
	free(list.items);
	return ports;
}

static bool is_on_adapter(const struct candidate *candidate, const char *adapter)
{
	uint64_t number = 0;

	if (adapter && !text_to_uint(adapter, UINT32_MAX, &number))
		return strcmp(adapter, candidate->place.device) == 0 ||
		       strcmp(adapter, candidate->shown.name) == 0;
	return number ? candidate->device_number == number : !candidate->is_plane;
}

/* Leaves out what -h and -p do not name. Without -h, a port number counts the host's ports. */
static void narrow(const struct candidates *list, bool *named, const char *adapter,
		   const char *port)
{
	uint64_t number = 0, adapter_number = 0, counted = 0;
	bool by_name = port && !text_to_uint(port, UINT32_MAX, &number);
	bool any_adapter =
		!adapter || (text_to_uint(adapter, UINT32_MAX, &adapter_number) && !adapter_number);

	FOR_EACH_CANDIDATE(list, each) {
		bool fits = is_on_adapter(each, adapter);

		if (by_name)
			fits = fits && is_on_adapter(each, port);
		else if (number && any_adapter)
			fits = fits && each->readable && ++counted == number;
		else if (number)
			fits = fits && (!each->readable || (uint64_t)each->place.number == number);
		named[each - list->items] = fits;
	}
}

static bool try_port(struct candidate *candidate, struct transport *transport)
{
	const struct candidate *plane = candidate->plane ? candidate->plane : candidate;
	int error = umad_transport_open(&candidate->place, &plane->place, transport);

	if (error == EACCES || error == EPERM)
		judge(candidate, false,
		      "no permission; run as root, or get access to /dev/infiniband/umad*");
	else if (error == EOPNOTSUPP || error == EINVAL || error == ENOENT)
		judge(candidate, false, "it has no umad device; is the ib_umad module loaded?");
	else if (error)
		judge(candidate, false, "cannot be opened: %s", strerror(error));
	return !error;
}

/* An active port comes before one that only has a link. */
static const struct candidate *open_best(struct candidates *list, const bool *named,
					 struct transport *transport)
{
	for (unsigned state = STATE_ACTIVE; state >= STATE_INIT; state--)
		FOR_EACH_CANDIDATE(list, each)
			if (named[each - list->items] && each->shown.usable &&
			    each->state == state && try_port(each, transport))
				return each;
	return NULL;
}

static void tell_choice(const struct candidates *list, const bool *named,
			const struct candidate *chosen)
{
	VERBOSE(SUBSYSTEM_PORT, LEVEL_CHOICE, "using %s: %s", chosen->shown.name,
		chosen->shown.detail);
	if (chosen->plane)
		VERBOSE(SUBSYSTEM_PORT, LEVEL_CHOICE, "its SMPs go through %s",
			chosen->plane->shown.name);
	FOR_EACH_CANDIDATE(list, each) {
		bool in_question = named[each - list->items];
		const char *reason = !each->shown.usable ? each->shown.detail
				     : in_question	 ? "usable too; -h and -p choose it"
							 : "not the one asked for";

		if (each != chosen && !each->is_plane)
			VERBOSE(SUBSYSTEM_PORT,
				in_question && !each->readable ? LEVEL_WARN : LEVEL_CHOICE,
				"not using %s: %s", each->shown.name, reason);
	}
}

static int explain(const struct candidates *list, const bool *named, const char *adapter,
		   const char *port, struct error *err)
{
	bool any_named = list->count && memchr(named, true, list->count);
	char *reasons = NULL;
	size_t size, shown = 0;
	FILE *text = open_memstream(&reasons, &size);

	if (!list->count)
		fputs("this host has no InfiniBand or Omni-Path device", text);
	else if (any_named)
		fputs("no usable port:", text);
	else
		fprintf(text, "no port matches%s%s%s%s. This host has:", adapter ? " -h " : "",
			adapter ? adapter : "", port ? " -p " : "", port ? port : "");
	FOR_EACH_CANDIDATE(list, each)
		if ((any_named ? named[each - list->items] : !each->is_plane) &&
		    shown++ < REASON_LIST_LIMIT)
			fprintf(text, "\n%s: %s", each->shown.name, each->shown.detail);
	if (shown > REASON_LIST_LIMIT)
		fprintf(text, "\nand %zu more", shown - REASON_LIST_LIMIT);
	fclose(text);
	error_format(err, ERROR_FAILED, "%s\nTo try fabscope without a fabric: fabscope --demo",
		     reasons);
	free(reasons);
	return -1;
}

int local_open(const char *adapter, const char *port, struct transport *transport,
	       struct error *err)
{
	struct candidates list = survey();
	bool *named = xcalloc(list.count, sizeof(*named));

	narrow(&list, named, adapter, port);

	const struct candidate *chosen = open_best(&list, named, transport);

	if (chosen)
		tell_choice(&list, named, chosen);
	else
		explain(&list, named, adapter, port, err);
	free(named);
	free(list.items);
	return chosen ? 0 : -1;
}
