/*
 * The simulator behind libibumad's interface, for LD_PRELOAD: a program then sees a host with
 * adapters, and opens no device. The environment says what is there:
 *
 *   SIMUMAD_FABRIC      what --demo takes: ib, opa, RADIX[,PODS] or a file
 *   SIMUMAD_DEVICES     a word a port, as NAME[:TRAIT]...; a name that is repeated has more ports.
 *                       One port called hfi1_0 or mlx5_0, unless set
 *   SIMUMAD_SERVICE_US  how long an agent takes over each answer
 *   SIMUMAD_M_KEY       every node ignores SMPs without this key
 *   SIMUMAD_LIMITED     if set, the ports lack the full management P_Key
 *   SIMUMAD_STATS       a file that gets the first fabric's counts at exit, as JSON
 *
 * A port leads to SIMUMAD_FABRIC unless its traits say otherwise:
 *
 *   fabric=WHAT   to a subnet of its own       ethernet     an active RoCE port
 *   down          no link                      unreadable   its device cannot be described
 *   denied        opening it gives EACCES      smi, gsi     it takes only SMPs, or only the rest
 */
#pragma once

#include "fabscope/sim/control.h"

enum { HOST_PKEY_COUNT = 3 };

enum trait {
	TRAIT_DOWN = 1 << 0,
	TRAIT_ETHERNET = 1 << 1,
	TRAIT_UNREADABLE = 1 << 2,
	TRAIT_DENIED = 1 << 3,
	TRAIT_SMI = 1 << 4,
	TRAIT_GSI = 1 << 5,
};

struct subnet {
	struct sim *sim;
	struct transport transport;
	enum dialect dialect;
	uint64_t node_guid, port_guid, prefix;
	uint16_t pkeys[HOST_PKEY_COUNT];
};

struct host_port {
	const char *device;
	unsigned number, traits;
	struct subnet *subnet;
};

struct host {
	LIST(struct host_port) ports;
	struct subnet *first_subnet;
};

/* Locks, and at the first call builds the fabrics or ends the process. */
const struct host *host_enter(void);
void host_leave(void);
/* A NULL device or a number of 0 means the first that can be read. NULL if there is none. */
const struct host_port *host_find_port(const struct host *host, const char *device, int number);
