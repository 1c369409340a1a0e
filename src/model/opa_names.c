/* Our words for Omni-Path's enumerations. */
#include <stdio.h>

#include "fabscope/base/alloc.h"
#include "fabscope/model/opa.h"

enum { LAST_RECEIVE_ERROR = 31 };

static const char *name_in(const char *const *names, size_t count, unsigned value)
{
	return value < count ? names[value] : NULL;
}

const char *opa_offline_reason_name(unsigned reason)
{
	static const char *const names[] = {
		[0] = "none",
		[1] = "not wired by design",
		[2] = "no module in the cage",
		[3] = "internal peer absent",
		[4] = "chassis configuration",
		[6] = "no cable from end to end",
		[8] = "power policy",
		[9] = "speed policy",
		[10] = "width policy",
		[12] = "switch management",
		[13] = "disabled by a manager",
		[15] = "transient",
	};

	return name_in(names, COUNT_OF(names), reason);
}

const char *opa_down_reason_name(unsigned reason)
{
	static const char *const names[] = {
		[0] = "none",
		[2] = "bad packet length",
		[3] = "packet too long",
		[4] = "packet too short",
		[5] = "bad source LID",
		[6] = "bad destination LID",
		[7] = "bad L2 header",
		[8] = "bad service channel",
		[10] = "bad middle or tail flit",
		[12] = "preemption error",
		[13] = "VL15 preempted",
		[14] = "bad VL marker",
		[17] = "bad head distance",
		[18] = "bad tail distance",
		[19] = "bad control distance",
		[20] = "bad credit acknowledgement",
		[21] = "unsupported VL marker",
		[22] = "bad preemption",
		[23] = "bad control flit",
		[24] = "multicast limit exceeded",
		[32] = "buffer overruns",
		[33] = "unknown",
		[35] = "reboot",
		[36] = "neighbour left without notice",
		[39] = "bounced by the fabric manager",
		[40] = "speed policy",
		[41] = "width policy",
	};
	const char *name = name_in(names, COUNT_OF(names), reason);

	if (reason > OPA_DOWN_OFFLINE)
		return opa_offline_reason_name(reason - OPA_DOWN_OFFLINE);
	return !name && reason <= LAST_RECEIVE_ERROR ? "receive error" : name;
}

const char *opa_init_reason_name(unsigned reason)
{
	static const char *const names[] = {
		[0] = "none",	     [1] = "just came up",
		[2] = "flapping",    [8] = "outside the width or speed policy",
		[9] = "quarantined", [10] = "lacks a needed capability",
	};

	return name_in(names, COUNT_OF(names), reason);
}

const char *opa_port_type_name(unsigned type)
{
	static const char *const names[] = {
		"unknown", "disconnected", "fixed", "variable", "standard", "silicon photonics",
	};

	return name_in(names, COUNT_OF(names), type);
}

const char *opa_inactive_reason(const struct fabric *fabric, port_id port)
{
	const void *info =
		port == NO_PORT ? NULL : fabric_port_record(fabric, port, PORT_INFO).data;

	if (!info || fabric->dialect != DIALECT_OPA)
		return NULL;

	unsigned offline = (unsigned)bits_get(info, OPA_PORT_OFFLINE_REASON);
	unsigned init = (unsigned)bits_get(info, OPA_PORT_INIT_REASON);
	enum port_state state = fabric_port(fabric, port)->state;

	if (state == STATE_DOWN)
		return offline ? opa_offline_reason_name(offline) : NULL;
	return state != STATE_ACTIVE && init > OPA_INIT_JUST_UP ? opa_init_reason_name(init) : NULL;
}

static const char *reason_or_number(unsigned reason, struct short_text *number)
{
	const char *name = opa_down_reason_name(reason);

	snprintf(number->text, sizeof(number->text), "reason %u", reason);
	return name ? name : number->text;
}

char *opa_down_describe(unsigned reason, unsigned neighbor_reason, char *buffer, size_t size)
{
	struct short_text numbers[2];
	const char *own = reason_or_number(reason, &numbers[0]);
	const char *neighbor = reason_or_number(neighbor_reason, &numbers[1]);

	if (!neighbor_reason)
		snprintf(buffer, size, "%s", own);
	else if (!reason)
		snprintf(buffer, size, "neighbour: %s", neighbor);
	else
		snprintf(buffer, size, "%s; neighbour: %s", own, neighbor);
	return buffer;
}
