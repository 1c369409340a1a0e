/* The transport over libibumad, for local.c. */
#pragma once

#include "fabscope/mad/transport.h"

struct umad_place {
	char device[56];
	int number;
};

/*
 * `general` is the port that the user knows. `management` takes the SMPs, and is the same one
 * except on adapters with several planes. Returns 0 or an errno.
 */
int umad_transport_open(const struct umad_place *general, const struct umad_place *management,
			struct transport *transport);
