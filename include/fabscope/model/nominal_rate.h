/* A link's rate as it is sold and as plans and opareport give it: 56g, 100g. Any thread. */
#pragma once

#include "fabscope/model/link.h"

/* Lanes times the lane's round figure, in Mb/s. 0 if either is unknown. */
unsigned nominal_rate(struct rate rate);

/* "2.5g", "100g"; "???" for 0. */
struct short_text nominal_rate_text(unsigned mbps);
/* Takes "100g", "100", "2.5Gb" and "100 Gb/s" in any case. 0 if it is not a rate. */
unsigned nominal_rate_parse(const char *text);

/*
 * The rate's code in path and multicast records, which is opareport's Rate_Int. Omni-Path gives
 * some of InfiniBand's codes another meaning. Both return 0 where there is no such rate.
 */
unsigned nominal_rate_code(enum dialect dialect, unsigned mbps);
unsigned nominal_rate_of_code(enum dialect dialect, unsigned code);
