/* What carries MADs: a local port through libibumad, or the simulator. One thread at a time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "fabscope/base/error.h"

struct mad_address {
	uint32_t lid;  /* ignored for directed routes */
	uint16_t pkey; /* the key itself: the transport finds its index */
	uint8_t sl;
};

struct mad_reply {
	const uint8_t *mad; /* from its common header on; valid until the next receive */
	size_t size;	    /* an SA table arrives whole */
	bool timed_out;	    /* the kernel gave the request back: only its header is there */
};

/* The local port, as the host describes it now. */
struct local_state {
	char name[64];	/* "mlx5_0/1" */
	uint8_t number; /* 0 on a switch */
	uint8_t state;	/* enum port_state */
	uint8_t sm_sl;
	uint64_t guid; /* of the port; 0 if unknown */
	uint32_t lid, sm_lid;
	bool has_full_pkey, has_limited_pkey; /* 0xffff, 0x7fff */
	bool simulated;
};

struct transport {
	void *context;
	/* The MAD's class and versions choose the agent, queue pair and device. */
	int (*send)(void *context, const struct mad_address *to, const void *mad, size_t size,
		    int timeout_ms, struct error *err);
	/* Returns 1 with *reply set, 0 if nothing came in time, or -1. A timeout of 0 polls. */
	int (*receive)(void *context, struct mad_reply *reply, int64_t timeout_us,
		       struct error *err);
	int (*local_state)(void *context, struct local_state *state, struct error *err);
	void (*close)(void *context);
};
