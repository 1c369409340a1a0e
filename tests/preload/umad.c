/*
 * libibumad's ports and agents, with the checks that the kernel would make. An open port is a
 * timer that expires when its subnet's next reply is due, so that it can be given to poll().
 */
#include <endian.h>
#include <errno.h>
#include <infiniband/umad.h>
#include <poll.h>
#include <string.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "fabscope/base/clock.h"
#include "fabscope/mad/mad.h"
#include "host.h"

enum { HANDLE_LIMIT = 16, SHORTEST_MAD = 36 };

#define GENERAL_QKEY 0x80010000

/* The kernel finds a reply's agent by the high half of its TID. */
enum { TID_HANDLE = BYTES(8, 2), TID_AGENT = BYTES(10, 2) };

struct agent {
	bool registered, reassembles;
	uint8_t class, class_version;
};

struct message {
	struct message *next;
	size_t size;
	uint32_t status;
	uint8_t mad[];
};

static struct handle {
	const struct host_port *port; /* NULL if the handle is free */
	int timer;
	int64_t armed_us;
	struct agent agents[UMAD_CA_MAX_AGENTS];
	struct message *first, *last;
} handles[HANDLE_LIMIT];

static struct handle *handle_of(int descriptor)
{
	for (struct handle *handle = handles; handle < handles + HANDLE_LIMIT; handle++)
		if (handle->port && handle->timer == descriptor)
			return handle;
	return NULL;
}

static void arm(struct handle *handle)
{
	int64_t due_us = handle->first ? 0 : sim_next_reply_us(handle->port->subnet->sim);
	int64_t now_us = clock_us(), wait_ns = MAX(MIN(due_us - now_us, INT32_MAX) * 1000, 1);
	struct itimerspec timer = { .it_value = { wait_ns / 1000000000, wait_ns % 1000000000 } };

	if (due_us == handle->armed_us || MAX(due_us, handle->armed_us) <= now_us)
		return;
	handle->armed_us = due_us;
	timerfd_settime(handle->timer, 0, due_us == INT64_MAX ? &(struct itimerspec){ 0 } : &timer,
			NULL);
}

static void arm_all(void)
{
	for (struct handle *handle = handles; handle < handles + HANDLE_LIMIT; handle++)
		if (handle->port)
			arm(handle);
}

/* Unlocks, and fails as libibumad does if `error` is not 0. */
static int leave_with(int error, int result)
{
	arm_all();
	host_leave();
	if (error)
		errno = error;
	return error ? -error : result;
}

/* The real four follow a flag that only the real umad_open_port() sets. */

size_t umad_size(void)
{
	return sizeof(ib_user_mad_t);
}

void *umad_get_mad(void *umad)
{
	return (uint8_t *)umad + sizeof(ib_user_mad_t);
}

int umad_set_pkey(void *umad, int pkey_index)
{
	((ib_user_mad_t *)umad)->addr.pkey_index = (uint16_t)pkey_index;
	return 0;
}

int umad_get_pkey(void *umad)
{
	return ((ib_user_mad_t *)umad)->addr.pkey_index;
}

int umad_open_port(const char *ca_name, int portnum)
{
	const struct host_port *port = host_find_port(host_enter(), ca_name, portnum);
	struct handle *handle = handles;

	if (!port)
		return leave_with(ENODEV, 0);
	if (port->traits & TRAIT_DENIED) {
		leave_with(EACCES, 0);
		return -EIO;
	}
	while (handle->port)
		if (++handle == handles + HANDLE_LIMIT)
			return leave_with(EMFILE, 0);
	*handle = (struct handle){ .port = port,
				   .timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC),
				   .armed_us = INT64_MAX };
	return leave_with(0, handle->timer);
}

static void drop_first(struct handle *handle)
{
	struct message *first = handle->first;

	handle->first = first->next;
	free(first);
}

int umad_close_port(int portid)
{
	struct handle *handle;

	host_enter();
	handle = handle_of(portid);
	if (!handle)
		return leave_with(EINVAL, 0);
	while (handle->first)
		drop_first(handle);
	close(handle->timer);
	handle->port = NULL;
	return leave_with(0, 0);
}

static bool offers_class(const struct host_port *port, int class)
{
	bool is_smp = class == MAD_CLASS_SMP || class == MAD_CLASS_DIRECTED;

	return !(port->traits & (is_smp ? TRAIT_GSI | TRAIT_ETHERNET : TRAIT_SMI));
}

int umad_register(int portid, int mgmt_class, int mgmt_version, uint8_t rmpp_version,
		  long method_mask[16 / sizeof(long)])
{
	struct handle *handle;

	(void)method_mask;
	host_enter();
	handle = handle_of(portid);
	if (!handle || !offers_class(handle->port, mgmt_class))
		return leave_with(EPERM, 0);
	for (int id = 0; id < UMAD_CA_MAX_AGENTS; id++) {
		if (!handle->agents[id].registered) {
			handle->agents[id] =
				(struct agent){ true, rmpp_version != 0, mgmt_class, mgmt_version };
			return leave_with(0, id);
		}
	}
	return leave_with(EINVAL, 0);
}

int umad_register2(int port_fd, struct umad_reg_attr *attr, uint32_t *agent_id)
{
	int id = umad_register(port_fd, attr->mgmt_class, attr->mgmt_class_version,
			       attr->flags & UMAD_USER_RMPP ? 0 : attr->rmpp_version, NULL);

	if (id < 0)
		return -id;
	*agent_id = (uint32_t)id;
	return 0;
}

int umad_unregister(int portid, int agentid)
{
	struct handle *handle;

	host_enter();
	handle = handle_of(portid);
	if (!handle || (unsigned)agentid >= UMAD_CA_MAX_AGENTS)
		return leave_with(EINVAL, 0);
	handle->agents[agentid].registered = false;
	return leave_with(0, 0);
}

static bool is_sendable(const struct agent *agent, const ib_user_mad_t *header, const void *mad)
{
	bool is_smp = mad_is_smp(mad);

	return agent->registered && agent->class == bits_get(mad, MAD_CLASS) &&
	       agent->class_version == bits_get(mad, MAD_CLASS_VERSION) &&
	       header->addr.pkey_index < HOST_PKEY_COUNT && be32toh(header->addr.qpn) == !is_smp &&
	       (is_smp || be32toh(header->addr.qkey) == GENERAL_QKEY);
}

/* A LID that is too wide for the address travels in a GID of a special form. */
static uint32_t destination_of(const ib_mad_addr_t *address)
{
	enum { GID_OUI = BYTES(8, 3), GID_LID = BYTES(12, 4), EXTENDED_LID_OUI = 0x00066a };

	if (address->grh_present && bits_get(address->gid, GID_OUI) == EXTENDED_LID_OUI)
		return (uint32_t)bits_get(address->gid, GID_LID);
	return be16toh(address->lid);
}

static int send_mad(const struct handle *handle, unsigned agent, const ib_user_mad_t *header,
		    int length, int timeout_ms)
{
	const struct subnet *subnet = handle->port->subnet;
	int longest = subnet->dialect == DIALECT_OPA ? MAD_SIZE_LIMIT : MAD_IB_SIZE;
	uint8_t mad[MAD_SIZE_LIMIT];
	struct mad_address to;
	struct error err;

	if (agent >= UMAD_CA_MAX_AGENTS || length < SHORTEST_MAD || length > longest ||
	    !is_sendable(&handle->agents[agent], header, header->data))
		return -1;
	memcpy(mad, header->data, length);
	bits_set(mad, TID_HANDLE, handle->timer);
	bits_set(mad, TID_AGENT, agent);
	to = (struct mad_address){ .lid = destination_of(&header->addr),
				   .pkey = subnet->pkeys[header->addr.pkey_index],
				   .sl = header->addr.sl };
	if (handle->port->traits & TRAIT_DOWN)
		return 0;
	return subnet->transport.send(subnet->transport.context, &to, mad, length, timeout_ms,
				      &err);
}

int umad_send(int portid, int agentid, void *umad, int length, int timeout_ms, int retries)
{
	const struct handle *handle;

	host_enter();
	handle = handle_of(portid);
	if (handle && send_mad(handle, agentid, umad, length, timeout_ms * (retries + 1)) == 0)
		return leave_with(0, 0);
	leave_with(EINVAL, 0);
	return -EIO;
}

static void queue_reply(const struct mad_reply *reply)
{
	struct handle *handle = handle_of((int)bits_get(reply->mad, TID_HANDLE));
	uint64_t agent = bits_get(reply->mad, TID_AGENT);
	size_t size = reply->size;
	struct message *message;

	if (!handle || agent >= UMAD_CA_MAX_AGENTS || !handle->agents[agent].registered)
		return;
	if (!handle->agents[agent].reassembles)
		size = MIN(size, handle->port->subnet->dialect == DIALECT_OPA ? MAD_SIZE_LIMIT
									      : MAD_IB_SIZE);
	message = xmalloc(sizeof(*message) + size);
	*message = (struct message){ .size = size, .status = reply->timed_out ? ETIMEDOUT : 0 };
	memcpy(message->mad, reply->mad, size);
	*(handle->first ? &handle->last->next : &handle->first) = message;
	handle->last = message;
}

static void collect_replies(const struct handle *handle)
{
	const struct transport *transport = &handle->port->subnet->transport;
	struct mad_reply reply;
	struct error err;

	while (!handle->first && transport->receive(transport->context, &reply, 0, &err) > 0)
		if (reply.size >= MAD_HEADER_SIZE)
			queue_reply(&reply);
}

/* Locks. Returns 0 once the handle has a message, or an errno. A timeout below 0 is none. */
static int await_message(int portid, int timeout_ms)
{
	int64_t deadline_ms = clock_ms() + timeout_ms;

	for (;;) {
		int left_ms = (int)MAX(deadline_ms - clock_ms(), 0);
		const struct handle *handle;

		host_enter();
		handle = handle_of(portid);
		if (!handle)
			return EINVAL;
		collect_replies(handle);
		if (handle->first || (timeout_ms >= 0 && !left_ms))
			return handle->first ? 0 : ETIMEDOUT;
		leave_with(0, 0);
		poll(&(struct pollfd){ .fd = portid, .events = POLLIN }, 1,
		     timeout_ms < 0 ? -1 : left_ms);
	}
}

int umad_poll(int portid, int timeout_ms)
{
	return leave_with(await_message(portid, timeout_ms), 0);
}

int umad_recv(int portid, void *umad, int *length, int timeout_ms)
{
	int error = await_message(portid, timeout_ms), room = *length;
	const struct message *message;
	ib_user_mad_t *header = umad;

	if (error)
		return leave_with(error == ETIMEDOUT && !timeout_ms ? EWOULDBLOCK : error, 0);
	message = handle_of(portid)->first;
	*length = (int)message->size;
	*header = (ib_user_mad_t){
		.agent_id = (uint32_t)bits_get(message->mad, TID_AGENT),
		.status = message->status,
		.length = (uint32_t)(sizeof(*header) + message->size),
		.addr.pkey_index = 1, /* agents answer with the limited key */
	};
	if (*length > room)
		return leave_with(ENOSPC, 0);
	memcpy(umad_get_mad(umad), message->mad, message->size);
	drop_first(handle_of(portid));
	return leave_with(0, (int)header->agent_id);
}
