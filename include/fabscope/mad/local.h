/* This host's ports, through libibumad. */
#pragma once

#include "fabscope/mad/transport.h"

struct local_port {
	char name[64];	  /* "mlx5_0/1" */
	char detail[192]; /* its state and subnet, or why it cannot be used */
	bool usable;
};

/* Every port of every device, in an array for the caller to free. */
struct local_port *local_ports(size_t *count);

/*
 * Opens the port that -h and -p name, by number as opareport counts or by name. Either may be
 * NULL, and either may be a whole name such as "mlx5_0/1". With no usable port, *err says why for
 * each device.
 */
int local_open(const char *adapter, const char *port, struct transport *transport,
	       struct error *err);
