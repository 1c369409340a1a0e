#include "fabscope/model/port_details.h"

#include <string.h>
#include <strings.h>

#include "fabscope/base/alloc.h"
#include "fabscope/model/ib.h"
#include "fabscope/model/opa.h"

#define LINK_LOCAL_PREFIX UINT64_C(0xfe80000000000000)

static uint64_t port_field(const struct fabric *fabric, port_id port, enum port_record kind,
			   unsigned ib_place, unsigned opa_place)
{
	const void *record = fabric_port_record(fabric, port, kind).data;

	return record ? bits_get(record, fabric->dialect == DIALECT_OPA ? opa_place : ib_place) : 0;
}

static unsigned port_mtu_cap(const struct fabric *fabric, port_id port)
{
	unsigned code = port_field(fabric, port, PORT_INFO, IB_PORT_MTU_CAP, OPA_PORT_MTU_CAP);

	return fabric->dialect == DIALECT_OPA ? opa_mtu_bytes(code) : ib_mtu_bytes(code);
}

unsigned link_mtu(const struct fabric *fabric, port_id port)
{
	port_id peer = fabric_port(fabric, port)->peer;

	return MIN(port_mtu_cap(fabric, port), port_mtu_cap(fabric, peer == NO_PORT ? port : peer));
}

uint64_t port_subnet_prefix(const struct fabric *fabric, port_id port)
{
	uint64_t own =
		port_field(fabric, port, PORT_INFO, IB_PORT_GID_PREFIX, OPA_PORT_SUBNET_PREFIX);

	return own ?: fabric->subnet_prefix ?: LINK_LOCAL_PREFIX;
}

bool port_led_is_on(const struct fabric *fabric, port_id port)
{
	const void *info = fabric_port_record(fabric, port, PORT_INFO).data;

	if (fabric->dialect == DIALECT_OPA && info)
		return bits_get(info, OPA_PORT_LED_ON);
	return port_field(fabric, port, PORT_BEACON, IB_LED_ON, OPA_LED_ON);
}

port_id node_port_labelled(const struct fabric *fabric, node_id id, const char *label)
{
	const struct node *node = fabric_node(fabric, id);

	if (strncasecmp(label, "ib", 2) == 0)
		label += 2;
	FOR_EACH_PORT_OF(node, port) {
		const char *own = fabric_port_text(fabric, port, PORT_CAGE_LABEL);
		const char *slash = own ? strchr(own, '/') : NULL;

		if ((own && strcasecmp(own, label) == 0) ||
		    (slash && strcasecmp(slash + 1, label) == 0))
			return port;
	}
	return NO_PORT;
}
