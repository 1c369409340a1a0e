/* What both dialects say about a link: its state, width and speed. Any thread. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "fabscope/base/text.h"

enum dialect { DIALECT_IB, DIALECT_OPA };

/* The wire's values in both dialects. */
enum port_state { STATE_UNKNOWN, STATE_DOWN, STATE_INIT, STATE_ARMED, STATE_ACTIVE };

enum physical_state {
	PHYSICAL_UNKNOWN,
	PHYSICAL_SLEEP,
	PHYSICAL_POLLING,
	PHYSICAL_DISABLED,
	PHYSICAL_TRAINING,
	PHYSICAL_LINK_UP,
	PHYSICAL_RECOVERY,
	PHYSICAL_IB_TEST,
	PHYSICAL_OFFLINE = 9,
	PHYSICAL_OPA_TEST = 11,
};

/* The speed of one lane, ascending within each dialect. */
enum speed {
	SPEED_NONE, /* the link is down, or the source does not say */
	SPEED_SDR,
	SPEED_DDR,
	SPEED_QDR,
	SPEED_FDR10,
	SPEED_FDR,
	SPEED_EDR,
	SPEED_HDR,
	SPEED_NDR,
	SPEED_XDR,
	SPEED_OPA_12G,
	SPEED_OPA_25G,
	SPEED_OPA_50G,
	SPEED_OPA_100G,
	SPEED_UNNAMED, /* a bit that we do not know: see `raw_speed` */
};

struct rate {
	uint8_t width;	    /* lanes; 0 if down or unknown */
	uint8_t speed;	    /* enum speed */
	uint16_t raw_speed; /* the wire's bits, only for SPEED_UNNAMED */
};

/* What a port can do, or is allowed to. Bit n stands for n lanes, or for enum speed n. */
struct rate_set {
	uint16_t widths, speeds;
};

const char *dialect_name(enum dialect dialect);
const char *port_state_name(enum port_state state);	    /* "active" */
const char *physical_state_name(enum physical_state state); /* "polling" */
const char *speed_name(enum speed speed);		    /* "EDR"; "" for SPEED_NONE */
/* Any case. SPEED_NONE if it is not a name. */
enum speed speed_from_name(const char *name);

struct short_text rate_width_text(struct rate rate); /* "4x", or "" */
struct short_text rate_speed_text(struct rate rate); /* "EDR", "0x10" if unnamed, or "" */
struct short_text rate_text(struct rate rate);	     /* "4x EDR", or "" */
/* Payload bytes a second in one direction, after line coding. 0 if unknown. */
double rate_bytes_per_second(struct rate rate);
/* The best that both sets hold; a part is 0 where they share nothing. */
struct rate rate_best_common(struct rate_set a, struct rate_set b);

static inline bool rate_equal(struct rate a, struct rate b)
{
	return a.width == b.width && a.speed == b.speed && a.raw_speed == b.raw_speed;
}
