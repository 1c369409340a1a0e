#include "umad_transport.h"

#include <endian.h>
#include <errno.h>
#include <infiniband/umad.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>

#include "fabscope/base/alloc.h"
#include "fabscope/mad/mad.h"
#include "fabscope/model/ib.h"

enum { GENERAL, MANAGEMENT, DEVICE_COUNT };
enum { AGENT_LIMIT = 8, OPA_EXTENDED_LID_OUI = 0x00066a };

#define GENERAL_QKEY 0x80010000

struct registration {
	uint8_t class, class_version;
	int id;
};

struct umad_link {
	struct umad_place place;
	int descriptors[DEVICE_COUNT]; /* equal where one device takes every MAD */
	struct registration agents[AGENT_LIMIT];
	unsigned agent_count;
	int full_index, limited_index; /* of the management P_Keys, or -1 */
	uint32_t lid;
	uint64_t subnet_prefix;
	void *outgoing, *incoming;
	int room; /* in `incoming`, after its header */
};

/* Agents are registered at first use, as only then is the dialect known. */
static int agent_for(struct umad_link *link, int descriptor, const void *mad, struct error *err)
{
	struct registration wanted = { .class = (uint8_t)bits_get(mad, MAD_CLASS),
				       .class_version = (uint8_t)bits_get(mad, MAD_CLASS_VERSION) };

	for (unsigned i = 0; i < link->agent_count; i++)
		if (link->agents[i].class == wanted.class &&
		    link->agents[i].class_version == wanted.class_version)
			return link->agents[i].id;
	/* With an RMPP version, the kernel puts the SA's tables together. */
	wanted.id = umad_register(descriptor, wanted.class, wanted.class_version,
				  wanted.class == MAD_CLASS_SA, NULL);
	if (wanted.id < 0)
		return error_set(err, "%s/%d cannot send management class 0x%02x: %s",
				 link->place.device, link->place.number, wanted.class,
				 strerror(errno));
	if (link->agent_count < AGENT_LIMIT)
		link->agents[link->agent_count++] = wanted;
	return wanted.id;
}

/* Omni-Path LIDs that are too wide for the address travel in a GID. */
static void address_by_gid(const struct umad_link *link, uint32_t lid)
{
	ib_mad_addr_t route = { .hop_limit = 1 };

	bits_set(route.gid, BYTES(0, 8), link->subnet_prefix);
	bits_set(route.gid, BYTES(8, 8), (uint64_t)OPA_EXTENDED_LID_OUI << 40 | lid);
	umad_set_grh(link->outgoing, &route);
}

static void address(const struct umad_link *link, const struct mad_address *to, const void *mad)
{
	int index = to->pkey == PKEY_FULL ? link->full_index : link->limited_index;

	memset(link->outgoing, 0, umad_size());
	umad_set_pkey(link->outgoing, MAX(index, 0));
	if (bits_get(mad, MAD_CLASS) == MAD_CLASS_DIRECTED) {
		umad_set_addr(link->outgoing, IB_PERMISSIVE_LID, 0, 0, 0);
		return;
	}
	umad_set_addr(link->outgoing, (uint16_t)to->lid, !mad_is_smp(mad), to->sl,
		      mad_is_smp(mad) ? 0 : (int)GENERAL_QKEY);
	if (MAX(to->lid, link->lid) >= IB_UNICAST_LID_LIMIT && link->lid != IB_PERMISSIVE_LID)
		address_by_gid(link, to->lid);
}

static int link_send(void *context, const struct mad_address *to, const void *mad, size_t size,
		     int timeout_ms, struct error *err)
{
	struct umad_link *link = context;
	int descriptor = link->descriptors[mad_is_smp(mad) ? MANAGEMENT : GENERAL];
	int agent = agent_for(link, descriptor, mad, err);

	if (agent < 0)
		return -1;
	address(link, to, mad);
	memcpy(umad_get_mad(link->outgoing), mad, size);
	if (umad_send(descriptor, agent, link->outgoing, (int)size, timeout_ms, 0) < 0)
		return error_set(err, "cannot send on %s/%d: %s", link->place.device,
				 link->place.number, strerror(errno));
	return 0;
}

/* Returns 1 with *descriptor set, 0 if nothing came in time, or -1 with errno set. */
static int await(const struct umad_link *link, int timeout_ms, int *descriptor)
{
	struct pollfd waits[DEVICE_COUNT];

	*descriptor = link->descriptors[GENERAL];
	if (link->descriptors[MANAGEMENT] == *descriptor) {
		int result = umad_poll(*descriptor, timeout_ms);

		return result == -ETIMEDOUT ? 0 : result < 0 ? -1 : 1;
	}
	for (unsigned i = 0; i < DEVICE_COUNT; i++)
		waits[i] = (struct pollfd){ umad_get_fd(link->descriptors[i]), POLLIN, 0 };

	int ready = poll(waits, DEVICE_COUNT, timeout_ms);

	if (waits[MANAGEMENT].revents)
		*descriptor = link->descriptors[MANAGEMENT];
	return MIN(ready, 1);
}

/* Returns the MAD's length, or -1 with errno set. A table that does not fit is kept for us. */
static int take(struct umad_link *link, int descriptor)
{
	for (;;) {
		int length = link->room;

		if (umad_recv(descriptor, link->incoming, &length, 0) >= 0)
			return length;
		if (errno != ENOSPC || length <= link->room)
			return -1;
		link->room = length;
		link->incoming = xreallocarray(link->incoming, 1, umad_size() + (size_t)length);
	}
}

static int link_receive(void *context, struct mad_reply *reply, int64_t timeout_us,
			struct error *err)
{
	struct umad_link *link = context;
	int descriptor, ready = await(link, (int)((timeout_us + 999) / 1000), &descriptor);
	int length = ready > 0 ? take(link, descriptor) : -1;

	if (length >= 0) {
		*reply = (struct mad_reply){ umad_get_mad(link->incoming), (size_t)length,
					     umad_status(link->incoming) != 0 };
		return 1;
	}
	if (ready == 0 || errno == EINTR || errno == EAGAIN)
		return 0;
	return error_set(err, "cannot receive on %s/%d: %s", link->place.device, link->place.number,
			 strerror(errno));
}

static int pkey_index(const umad_port_t *port, uint16_t key)
{
	for (unsigned i = 0; i < port->pkeys_size; i++)
		if (port->pkeys[i] == key)
			return (int)i;
	return -1;
}

static int link_state(void *context, struct local_state *state, struct error *err)
{
	struct umad_link *link = context;
	umad_port_t port;

	*state = (struct local_state){ .number = (uint8_t)link->place.number };
	snprintf(state->name, sizeof(state->name), "%s/%d", link->place.device, link->place.number);
	if (umad_get_port(link->place.device, link->place.number, &port) < 0)
		return error_set(err, "cannot read the state of %s", state->name);
	link->full_index = pkey_index(&port, PKEY_FULL);
	link->limited_index = pkey_index(&port, PKEY_LIMITED);
	link->lid = port.base_lid;
	link->subnet_prefix = be64toh(port.gid_prefix);
	state->state = (uint8_t)MIN(port.state, STATE_ACTIVE);
	state->guid = be64toh(port.port_guid);
	state->lid = port.base_lid;
	state->sm_lid = port.sm_lid;
	state->sm_sl = (uint8_t)port.sm_sl;
	state->has_full_pkey = link->full_index >= 0;
	state->has_limited_pkey = link->limited_index >= 0;
	umad_release_port(&port);
	return 0;
}

static void link_close(void *context)
{
	struct umad_link *link = context;

	if (link->descriptors[MANAGEMENT] != link->descriptors[GENERAL])
		umad_close_port(link->descriptors[MANAGEMENT]);
	umad_close_port(link->descriptors[GENERAL]);
	free(link->outgoing);
	free(link->incoming);
	free(link);
}

/* Returns the descriptor or a negative errno. The library says EIO for every failed open(). */
static int open_place(const struct umad_place *place)
{
	int descriptor = umad_open_port(place->device, place->number);

	return descriptor == -EIO && errno ? -errno : descriptor;
}

int umad_transport_open(const struct umad_place *general, const struct umad_place *management,
			struct transport *transport)
{
	int first = open_place(general);
	int second = first < 0 || management == general ? first : open_place(management);

	if (second < 0) {
		if (first >= 0)
			umad_close_port(first);
		return -second;
	}

	struct umad_link *link = xmalloc(sizeof(*link));

	/* umad_size() is right only once a port is open. */
	*link = (struct umad_link){ .place = *general,
				    .descriptors = { [GENERAL] = first, [MANAGEMENT] = second },
				    .full_index = -1,
				    .limited_index = -1,
				    .outgoing = xcalloc(1, umad_size() + MAD_SIZE_LIMIT),
				    .incoming = xcalloc(1, umad_size() + MAD_SIZE_LIMIT),
				    .room = MAD_SIZE_LIMIT };
	*transport = (struct transport){ link, link_send, link_receive, link_state, link_close };
	return 0;
}
