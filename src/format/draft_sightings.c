/* Works out which nodes are meant in the listings that give port GUIDs, or only LIDs and names. */
#include <inttypes.h>
#include <string.h>

#include "draft.h"
#include "fabscope/base/verbose.h"
#include "fabscope/model/made_up_guid.h"

enum { AMBIGUOUS = INDEX_NONE - 1, ADAPTER_PORT_LIMIT = 4 };

int draft_add_sighting(struct draft *draft, const struct sighting *sighting, struct error *err)
{
	if (draft->sightings.count >= FABRIC_PORT_LIMIT)
		return error_at(draft->at, err, "more than %d ports", FABRIC_PORT_LIMIT);
	/* Some versions list a switch's port 0, which tells nothing new. */
	if (sighting->near.number || sighting->has_far)
		LIST_ADD(&draft->sightings, *sighting);
	return 0;
}

static uint64_t key_of_node(const struct sighted_end *end)
{
	uint64_t words[] = { index_hash(end->name, strlen(end->name)), end->lid };

	return index_hash(words, sizeof(words));
}

static uint64_t key_of_cable(const struct sighted_end *from, const struct sighted_end *to)
{
	uint64_t words[] = { key_of_node(from), from->number, key_of_node(to), to->number };

	return index_hash(words, sizeof(words));
}

static void note_near_end(const struct draft *draft, struct index *index, uint64_t key,
			  size_t position)
{
	const struct sighting *all = draft->sightings.items;
	uint32_t earlier = index_get(index, key);

	if (earlier == INDEX_NONE)
		index_put(index, key, (uint32_t)position);
	else if (earlier != AMBIGUOUS &&
		 all[earlier].near.port_guid != all[position].near.port_guid)
		index_put(index, key, AMBIGUOUS);
}

/* A far end without a GUID is the near end of another line: best, of the same cable's. */
static int identify_far_ends(struct draft *draft, struct error *err)
{
	struct sighting *all = draft->sightings.items;
	struct index near_ends = { 0 };
	int status = 0;

	for (size_t i = 0; i < draft->sightings.count && !status; i++) {
		struct sighted_end *far = &all[i].far;
		uint32_t found;

		if (!all[i].has_far || far->port_guid)
			continue;
		for (size_t j = 0, count = near_ends.count ? 0 : draft->sightings.count; j < count;
		     j++) {
			note_near_end(draft, &near_ends, key_of_node(&all[j].near), j);
			if (all[j].has_far)
				note_near_end(draft, &near_ends,
					      key_of_cable(&all[j].near, &all[j].far), j);
		}
		found = index_get(&near_ends, key_of_cable(far, &all[i].near));
		if (found == INDEX_NONE && far->lid)
			found = index_get(&near_ends, key_of_node(far));
		if (found == AMBIGUOUS) {
			status = error_at(
				all[i].origin, err,
				"several nodes are \"%s\" with LID %u; iblinkinfo -l would tell them apart",
				far->name, far->lid);
		} else if (found != INDEX_NONE) {
			far->port_guid = all[found].near.port_guid;
			far->type = all[found].near.type;
		}
	}
	index_free(&near_ends);
	return status;
}

/* What is known already, from richer files and from the lines settled so far. */
struct known {
	struct draft *draft;
	const struct fabric *snapshot;
	const struct sighting *leftover;   /* the first */
	struct index by_port_guid, by_lid; /* to positions in draft->nodes */
	struct index first_numbers;	   /* port GUID to the first port number seen with it */
	struct index cabled;		   /* the port GUIDs at the ends of cables */
	struct index switches;		   /* the port GUIDs that were seen with a second */
};

static void index_draft(struct known *known)
{
	for (uint32_t i = 0; i < known->draft->nodes.count; i++) {
		const struct draft_node *node = known->draft->nodes.items[i];

		for (unsigned number = 0; number < node->port_room && !node->original; number++) {
			if (node->ports[number].guid)
				index_put(&known->by_port_guid, node->ports[number].guid, i);
			if (node->ports[number].lid)
				index_put(&known->by_lid, node->ports[number].lid, i);
		}
	}
}

static void make_up_guid(const struct known *known, const struct sighting *sighting,
			 struct sighted_end *far)
{
	uint32_t position = index_get(&known->by_lid, far->lid);
	const struct draft_node *node =
		position == INDEX_NONE ? NULL : known->draft->nodes.items[position];

	if (node && far->number < node->port_room) {
		far->port_guid = node->ports[node->type == NODE_SWITCH ? 0 : far->number].guid;
		if (!far->port_guid)
			far->port_guid = node->guid;
	} else {
		/* Without LIDs, hosts of one factory name differ only in their far ends. */
		far->port_guid = made_up_guid(far->lid ? key_of_node(far)
						       : key_of_cable(&sighting->near, far) ^
								 sighting->near.port_guid);
	}
}

static uint64_t key_of_named_port(const char *name, unsigned number)
{
	return index_hash(name, strlen(name)) + number;
}

/* Ports 1 and 2 under a name that nothing else has are one adapter, though their LIDs differ. */
static void join_adapters_ports(struct draft *draft)
{
	struct sighting *all = draft->sightings.items;
	struct index ports = { 0 };

	for (uint32_t i = 0; i < draft->sightings.count; i++) {
		if (!all[i].has_far || !guid_is_made_up(all[i].far.port_guid))
			continue;

		uint64_t key = key_of_named_port(all[i].far.name, all[i].far.number);

		index_put(&ports, key, index_get(&ports, key) == INDEX_NONE ? i : AMBIGUOUS);
	}
	for (uint32_t i = 0; i < draft->sightings.count && ports.count; i++) {
		struct sighted_end *far = &all[i].far;

		if (!all[i].has_far || index_get(&ports, key_of_named_port(far->name, 2)) != i)
			continue;

		uint32_t first = index_get(&ports, key_of_named_port(far->name, 1));

		if (first < AMBIGUOUS)
			far->port_guid = all[first].far.port_guid;
	}
	index_free(&ports);
}

static void note_number(struct known *known, const struct sighted_end *end)
{
	uint32_t first = end->type ? end->number : index_get(&known->first_numbers, end->port_guid);

	if (first == INDEX_NONE)
		index_put(&known->first_numbers, end->port_guid, end->number);
	else if (first != end->number)
		index_put(&known->switches, end->port_guid, 0);
}

static enum node_type guess_type(const struct known *known, const struct sighted_end *end)
{
	if (end->type)
		return end->type;
	if (index_get(&known->switches, end->port_guid) != INDEX_NONE ||
	    end->number > ADAPTER_PORT_LIMIT || text_starts_with(end->name, "MF0;"))
		return NODE_SWITCH;
	return NODE_ADAPTER;
}

static bool may_own_port(const struct draft_node *node, const struct sighted_end *end)
{
	return node && node->type != NODE_SWITCH && !strcmp(node->description, end->name) &&
	       (end->number >= node->port_room || !node->ports[end->number].guid);
}

/*
 * An adapter's ports have consecutive GUIDs, and its own is the first of them or the one before.
 * Where no other file tells which, the first stands for it.
 */
static uint64_t adapter_guid(const struct draft *draft, const struct sighted_end *end)
{
	uint64_t first = end->port_guid - end->number + 1;
	const struct draft_node *before = draft_find_node(draft, first - 1);
	const struct draft_node *same = draft_find_node(draft, first);

	if (guid_is_made_up(end->port_guid))
		return end->port_guid;
	if (!same && may_own_port(before, end) && before->described)
		return first - 1;
	return !same || may_own_port(same, end) ? first : end->port_guid;
}

static struct draft_node *find_node(struct known *known, const struct sighted_end *end,
				    struct error *err)
{
	struct draft *draft = known->draft;
	uint32_t position = index_get(&known->by_port_guid, end->port_guid);
	port_id saved = fabric_find_port_guid(known->snapshot, end->port_guid);
	enum node_type type = guess_type(known, end);
	struct draft_node *node;

	if (position != INDEX_NONE)
		return draft->nodes.items[position];
	if (saved != NO_PORT) {
		const struct node *there = fabric_node_of(known->snapshot, saved);

		node = draft_node(draft, there->guid, there->type, err);
	} else if (!end->type && draft_find_node(draft, end->port_guid)) {
		node = draft_find_node(draft, end->port_guid);
	} else {
		node = draft_node(draft,
				  type == NODE_SWITCH ? end->port_guid : adapter_guid(draft, end),
				  type, err);
	}
	if (node)
		index_put(&known->by_port_guid, end->port_guid,
			  index_get(&draft->node_guids, node->guid));
	return node;
}

static int settle_end(struct known *known, const struct sighted_end *sighted, struct draft_end *end,
		      struct error *err)
{
	*end = (struct draft_end){ find_node(known, sighted, err), sighted->number };
	if (!end->node)
		return -1;
	draft_mention_name(end->node, sighted->name);
	if (!draft_port(known->draft, *end, err))
		return -1;
	if (!draft_end_port(*end)->guid && !guid_is_made_up(sighted->port_guid))
		draft_end_port(*end)->guid = sighted->port_guid;
	if (sighted->lid <= UNICAST_LID_LIMIT)
		draft_own_lid(*end, sighted->lid);
	return 0;
}

static int settle(struct known *known, const struct sighting *sighting, struct error *err)
{
	struct draft_end near, far;
	struct draft_port *port;

	known->draft->at = sighting->origin;
	if (settle_end(known, &sighting->near, &near, err))
		return -1;
	port = draft_port_at(near);
	port->known = port->has_own_line = true;
	if (sighting->near.label && !port->cage_label)
		port->cage_label = xstrndup(sighting->near.label, DESCRIPTION_SIZE);
	if (!port->state) {
		port->state = sighting->state;
		port->physical = sighting->physical;
	}
	if (!sighting->has_far) {
		if (!port->peer && sighting->state > STATE_DOWN)
			port->rate = sighting->rate;
		return 0;
	}
	if (settle_end(known, &sighting->far, &far, err))
		return -1;
	draft_port_at(far)->is_listed_as_far |= !far.node->described;
	return draft_link(known->draft, near, far, sighting->rate, err);
}

/* A sweep reaches a switch by a cable, so one with only free ports is what trimming left of it. */
static bool is_leftover(struct known *known, const struct sighting *sighting)
{
	uint64_t guid = sighting->near.port_guid;

	if (!known->cabled.count || sighting->near.type != NODE_SWITCH ||
	    sighting->state != STATE_DOWN || sighting->physical ||
	    index_get(&known->cabled, guid) != INDEX_NONE || draft_find_node(known->draft, guid))
		return false;
	if (!known->leftover)
		known->leftover = sighting;
	return true;
}

int draft_settle_sightings(struct draft *draft, const struct fabric *snapshot, struct error *err)
{
	struct known known = { .draft = draft, .snapshot = snapshot };
	struct sighting *all = draft->sightings.items;
	int status;

	if (!draft->sightings.count)
		return 0;
	index_draft(&known);
	status = identify_far_ends(draft, err);
	for (size_t i = 0; i < draft->sightings.count && !status; i++) {
		note_number(&known, &all[i].near);
		if (all[i].has_far && !all[i].far.port_guid)
			make_up_guid(&known, &all[i], &all[i].far);
		if (!all[i].has_far)
			continue;
		note_number(&known, &all[i].far);
		index_put(&known.cabled, all[i].near.port_guid, 0);
		index_put(&known.cabled, all[i].far.port_guid, 0);
	}
	join_adapters_ports(draft);
	for (size_t i = 0; i < draft->sightings.count && !status; i++)
		if (!is_leftover(&known, &all[i]))
			status = settle(&known, &all[i], err);
	/* People filter these listings on purpose, so a part of one is no error. */
	if (!snapshot->node_count && (known.leftover || draft_find_unlisted(draft).node))
		draft->cut_short |= DATA_LINKS;
	if (known.leftover)
		VERBOSE(SUBSYSTEM_FORMAT, LEVEL_WARN,
			"%s:%" PRIu64
			": left out the switches that no cable leads to, such as \"%s\"",
			known.leftover->origin.file, known.leftover->origin.line,
			known.leftover->near.name);
	index_free(&known.cabled);
	index_free(&known.by_port_guid);
	index_free(&known.by_lid);
	index_free(&known.first_numbers);
	index_free(&known.switches);
	return status;
}

int draft_refuse_portless(const struct draft *draft, const char *name, struct error *err)
{
	return error_at(draft->at, err, "the file ends before the ports of \"%s\": it is cut short",
			name);
}
