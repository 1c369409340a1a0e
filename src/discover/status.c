/* What discovery tells its readers about itself, with each publication. */
#include <stdio.h>

#include "core.h"

static const char *m_key_advice(const struct discovery *discovery)
{
	return discovery->m_keys ? "the M_Key that was given may be wrong"
				 : "an M_Key may protect it: see --m-key-file";
}

/* Returns whether it keeps us from the whole fabric. */
static bool describe_local_problem(const struct discovery *discovery, char *text, size_t size)
{
	const struct fabric *fabric = discovery->data.fabric;
	const char *name = discovery->local.name;
	const struct port *local =
		fabric->local_port == NO_PORT ? NULL : fabric_port(fabric, fabric->local_port);

	if (discovery->transport_failed)
		snprintf(text, size, "%s", discovery->transport_error.message);
	else if (discovery->local_silent)
		snprintf(text, size, "our own port %s does not answer; %s", name,
			 m_key_advice(discovery));
	else if (local && local->number && local->known && !port_is_up(local))
		snprintf(text, size, "our own port %s is down", name);
	else if (local && discovery->ops->needs_full_pkey && !discovery->local.has_full_pkey)
		snprintf(text, size,
			 "%s lacks the full management P_Key 0xffff: use a host whose switch port "
			 "has MgmtAllowed",
			 name);
	else if (local && local->mute_peer)
		snprintf(text, size, "the node beyond our own port %s does not answer; %s", name,
			 m_key_advice(discovery));
	else
		return false;
	return true;
}

static void describe_fabric_problem(const struct discovery *discovery, char *text, size_t size)
{
	const struct fabric *fabric = discovery->data.fabric;
	unsigned from_sa =
		DATA_GROUPS | DATA_PATH_RECORDS | DATA_DOWN_LOG | discovery->ops->fabric_data;

	if (discovery->too_deep && fabric->totals.mute_ports)
		snprintf(text, size, "part of the fabric is more than %d hops away", MAD_HOP_LIMIT);
	else if (fabric->totals.mute_ports || fabric->totals.silent_nodes)
		snprintf(text, size, "part of the fabric does not answer; it may be hung, or %s",
			 m_key_advice(discovery));
	else if (discovery->swept && discovery->wants & (DATA_COUNTERS | from_sa) &&
		 !can_address(discovery, fabric->local_port))
		snprintf(text, size,
			 "no subnet manager has made %s active: counters and the SA "
			 "cannot be read",
			 discovery->local.name);
	else if (fabric->cut_short & from_sa)
		snprintf(text, size, "the subnet administrator's answer is missing or cut short%s",
			 discovery->sa_key ? "; its key may be wrong" : "");
	else if (fabric->cut_short)
		snprintf(text, size, "some nodes did not give all that was asked of them");
}

static void update_data(struct discovery *discovery)
{
	struct fabric *fabric = discovery->data.fabric;
	unsigned missing = discovery->fabric_fetching, partial = discovery->fabric_partial;

	FOR_EACH_NODE(fabric, node) {
		const struct site *site = site_of(discovery, node);

		partial |= site->partial & (discovery->wants | site->wanted | DATA_PORT_INFO);
		missing |= fetch_missing(discovery, node);
	}
	missing |= discovery->wants & (discovery->ops->fabric_data | DATA_GROUPS) &
		   ~discovery->fabric_fetched;
	if (discovery->swept)
		fabric->has |= discovery->wants & ~missing;
	fabric->cut_short = partial;
	discovery->data.status.fetching = missing;
}

void discovery_publish(struct discovery *discovery)
{
	struct source_status *status = &discovery->data.status;
	struct engine_totals totals = engine_totals(discovery->engine);
	const struct lane *sweep = &discovery->lanes[discovery->swept ? LANE_LINKS : LANE_EXPLORE];
	bool attached = discovery->data.fabric->local_port != NO_PORT;

	fabric_reindex(discovery->data.fabric);
	if (attached)
		update_data(discovery);
	*status->problem = '\0';
	status->phase = discovery->swept ? PHASE_WATCHING : PHASE_FIRST_SWEEP;
	if (describe_local_problem(discovery, status->problem, sizeof(status->problem)))
		status->phase = PHASE_STALLED;
	else if (attached)
		describe_fabric_problem(discovery, status->problem, sizeof(status->problem));
	if (!discovery->continuous)
		status->phase = PHASE_AT_REST;
	status->sweep_done = sweep->done;
	status->sweep_total = sweep->added;
	status->fetch_done = discovery->lanes[LANE_FETCH].done + discovery->lanes[LANE_QOS].done;
	status->fetch_total = discovery->lanes[LANE_FETCH].added + discovery->lanes[LANE_QOS].added;
	status->mads_sent = totals.sent;
	status->mads_lost = totals.lost;
	status->sets_sent = totals.sets;
	store_publish(discovery->store, &discovery->data);
}
