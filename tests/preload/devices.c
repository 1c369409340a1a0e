/* What libibumad reads from sysfs, and the little of libibverbs that the vendor's tools need. */
#include <endian.h>
#include <errno.h>
#include <infiniband/umad.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "host.h"

int umad_init(void)
{
	return 0;
}

int umad_get_cas_names(char cas[][UMAD_CA_NAME_LEN], int max)
{
	const struct host *host = host_enter();
	int count = 0;

	for (size_t i = 0; i < host->ports.count && count < max; i++)
		if (host->ports.items[i].number == 1)
			text_copy(cas[count++], UMAD_CA_NAME_LEN, host->ports.items[i].device);
	host_leave();
	return count;
}

/* Backwards, since the real list comes in a directory's order. */
struct umad_device_node *umad_get_ca_device_list(void)
{
	const struct host *host = host_enter();
	struct umad_device_node *head = NULL;

	for (size_t i = 0; i < host->ports.count; i++) {
		struct umad_device_node device = { head, host->ports.items[i].device };

		if (host->ports.items[i].number == 1)
			head = xmemdup(&device, sizeof(device));
	}
	host_leave();
	return head;
}

void umad_free_ca_device_list(struct umad_device_node *head)
{
	for (struct umad_device_node *next; head; head = next) {
		next = head->next;
		free(head);
	}
}

static umad_port_t describe_port(const struct host_port *from)
{
	enum { IS_SM_DISABLED = 1 << 10 };
	const struct subnet *subnet = from->subnet;
	struct local_state state = { .state = STATE_DOWN };
	uint64_t guid = subnet->port_guid;
	struct error err;

	if (from->traits & (TRAIT_ETHERNET | TRAIT_DOWN))
		guid = index_hash(from->device, strlen(from->device)) + from->number;
	else
		subnet->transport.local_state(subnet->transport.context, &state, &err);
	if ((from->traits & (TRAIT_ETHERNET | TRAIT_DOWN)) == TRAIT_ETHERNET)
		state.state = STATE_ACTIVE;

	umad_port_t port = {
		.portnum = (int)from->number,
		.base_lid = state.lid,
		.sm_lid = state.sm_lid,
		.sm_sl = state.sm_sl,
		.state = state.state,
		.phys_state = state.state > STATE_DOWN ? PHYSICAL_LINK_UP : PHYSICAL_POLLING,
		.rate = 100,
		.capmask = htobe32(from->traits & TRAIT_GSI ? IS_SM_DISABLED : 0),
		.gid_prefix = htobe64(subnet->prefix),
		.port_guid = htobe64(guid),
		.pkeys_size = HOST_PKEY_COUNT,
		.pkeys = xmemdup(subnet->pkeys, sizeof(subnet->pkeys)),
	};

	text_copy(port.ca_name, sizeof(port.ca_name), from->device);
	text_copy(port.link_layer, sizeof(port.link_layer),
		  from->traits & TRAIT_ETHERNET ? "Ethernet" : "InfiniBand");
	return port;
}

int umad_get_port(const char *ca_name, int portnum, umad_port_t *port)
{
	const struct host_port *found = host_find_port(host_enter(), ca_name, portnum);

	if (found)
		*port = describe_port(found);
	host_leave();
	return found ? 0 : -ENODEV;
}

int umad_release_port(umad_port_t *port)
{
	free(port->pkeys);
	port->pkeys = NULL;
	return 0;
}

int umad_get_ca(const char *ca_name, umad_ca_t *ca)
{
	const struct host *host = host_enter();
	const struct host_port *found = host_find_port(host, ca_name, 0);

	*ca = (umad_ca_t){ .node_type = NODE_ADAPTER };
	for (; found && found->number < UMAD_CA_MAX_PORTS;
	     found = host_find_port(host, found->device, ca->numports + 1)) {
		umad_port_t port = describe_port(found);

		ca->numports = (int)found->number;
		ca->ports[found->number] = xmemdup(&port, sizeof(port));
		ca->node_guid = ca->system_guid = htobe64(found->subnet->node_guid);
		text_copy(ca->ca_name, sizeof(ca->ca_name), found->device);
	}
	host_leave();
	return ca->numports ? 0 : -ENOENT;
}

int umad_release_ca(umad_ca_t *ca)
{
	for (int number = 1; number <= ca->numports; number++) {
		if (ca->ports[number])
			umad_release_port(ca->ports[number]);
		free(ca->ports[number]);
		ca->ports[number] = NULL;
	}
	return 0;
}

/* The start of libibverbs' two structures, whose headers nothing else here needs. */
struct verbs_device {
	void *operations[2];
	int node_type, transport_type;
	char name[64];
};

struct verbs_context {
	struct verbs_device *device;
	void *operations[32];
	int command_descriptor, event_descriptor;
	char rest[256];
};

struct verbs_device **ibv_get_device_list(int *count);
void ibv_free_device_list(struct verbs_device **list);
struct verbs_context *ibv_open_device(struct verbs_device *device);
int ibv_close_device(struct verbs_context *context);

struct verbs_device **ibv_get_device_list(int *count)
{
	static struct verbs_device device, *list[] = { &device, NULL };

	text_copy(device.name, sizeof(device.name), host_enter()->ports.items[0].device);
	host_leave();
	if (count)
		*count = 1;
	return list;
}

void ibv_free_device_list(struct verbs_device **list)
{
	(void)list;
}

struct verbs_context *ibv_open_device(struct verbs_device *device)
{
	struct verbs_context *context = xcalloc(1, sizeof(*context));

	context->device = device;
	context->event_descriptor = eventfd(0, EFD_CLOEXEC); /* polled, and never ready */
	return context;
}

int ibv_close_device(struct verbs_context *context)
{
	close(context->event_descriptor);
	free(context);
	return 0;
}
