/* What PortInfo says in both dialects, beyond `struct port`. Any thread. */
#pragma once

#include "fabscope/model/fabric.h"

/* The largest MTU that the port and any peer support, in bytes. 0 if the source does not say. */
unsigned link_mtu(const struct fabric *fabric, port_id port);
/* The port's own, else the fabric's, else the default one. */
uint64_t port_subnet_prefix(const struct fabric *fabric, port_id port);
bool port_led_is_on(const struct fabric *fabric, port_id port);

/* The node's port with this cage label, which may read 1/7/2, 7/2 or IB1/7/2. Or NO_PORT. */
port_id node_port_labelled(const struct fabric *fabric, node_id id, const char *label);
