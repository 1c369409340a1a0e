/* -o mcgroups: each multicast group, its parameters and its members. */
#include "fabscope/model/groups.h"
#include "fabscope/model/opa.h"
#include "fabscope/model/sa_records.h"
#include "routing.h"

enum { SHOW_GROUPS = 1, SHOW_MEMBERS = 2 };

/* By bit of the join state. */
static const struct {
	const char *word, *element;
} join_words[] = { { "Full ", "Full" }, { "Non ", "NonMember" }, { "Sendonly ", "SendOnly" } };

static unsigned field_of(const uint8_t *record, unsigned place)
{
	return (unsigned)bits_get(record, place);
}

/* On Omni-Path, opareport takes the empty member of an empty group for the first switch. */
static node_id member_node(const struct fabric *fabric, const uint8_t *member)
{
	uint64_t guid = bits_get(member, MCMEMBER_PORT_GUID);
	port_id port = guid ? fabric_find_port_guid(fabric, guid) : NO_PORT;
	size_t count;
	const node_id *nodes = fabric_nodes_by_guid(fabric, &count);

	for (size_t i = 0; !guid && fabric->dialect == DIALECT_OPA && i < count; i++)
		if (fabric_node(fabric, nodes[i])->type == NODE_SWITCH)
			return nodes[i];
	return port == NO_PORT ? NO_NODE : fabric_port(fabric, port)->node;
}

static struct gid_text member_gid(const uint8_t *member, const char *joint)
{
	return gid_text(bits_get(member, MCMEMBER_PORT_PREFIX), joint,
			bits_get(member, MCMEMBER_PORT_GUID));
}

static struct gid_text group_gid(const uint8_t *member, const char *joint)
{
	return gid_text(bits_get(member, MCMEMBER_MGID_HIGH), joint,
			bits_get(member, MCMEMBER_MGID_LOW));
}

static void print_member(struct printer *printer, const uint8_t *member)
{
	node_id node = member_node(printer_fabric(printer), member);
	struct out *out = printer->out;

	out_printf(out, "PortGid: %s Membership: ", member_gid(member, ":0x").text);
	for (size_t bit = 0; bit < COUNT_OF(join_words); bit++)
		if (field_of(member, MCMEMBER_JOIN_STATE) >> bit & 1)
			out_str(out, join_words[bit].word);
	out_str(out, "\nName: ");
	out_text(out, node == NO_NODE ? "Not available" : shown_name(printer, node));
	out_str(out, node == NO_NODE ? "\n" : " \n");
}

static void print_group(struct printer *printer, const struct member_group *group)
{
	enum dialect dialect = printer_fabric(printer)->dialect;
	const uint8_t *first = group->members[0];
	struct out *out = printer->out;

	out_printf(out, "MGID: %s\n", group_gid(first, ":0x").text);
	out_printf(out, "MLID: 0x%08x PKey: 0x%04x Mtu: %5u Rate: %4s PktLifeTime: %s\n",
		   mcmember_mlid(first, dialect), field_of(first, MCMEMBER_PKEY),
		   opa_mtu_bytes(field_of(first, MCMEMBER_MTU)),
		   rate_code_word(dialect, field_of(first, MCMEMBER_RATE)).text,
		   timeout_word(field_of(first, MCMEMBER_LIFETIME)).text);
	out_printf(out,
		   "QKey: 0x%08x SL: %2u FlowLabel: 0x%05x  HopLimit: 0x%02x  TClass:  0x%02x\n",
		   field_of(first, MCMEMBER_QKEY), field_of(first, MCMEMBER_SL),
		   field_of(first, MCMEMBER_FLOW_LABEL), field_of(first, MCMEMBER_HOP_LIMIT),
		   field_of(first, MCMEMBER_TRAFFIC_CLASS));
	out_printf(out, "Number of Group Members: %zu\n", member_group_size(group));
	for (size_t i = 0; printer->query->detail >= SHOW_MEMBERS && i < group->count; i++)
		print_member(printer, group->members[i]);
	out_char(out, '\n');
}

static void put_member(struct printer *printer, const uint8_t *member)
{
	node_id node = member_node(printer_fabric(printer), member);
	unsigned joined = field_of(member, MCMEMBER_JOIN_STATE);
	struct tree *tree = printer->tree;

	tree_open(tree_repeat(tree), "McMembers");
	tree_attribute(tree, "id", member_gid(member, ":0x").text);
	tree_text(tree, "GID", member_gid(member, ":").text);
	tree_open(tree, "Membership");
	for (size_t bit = 0; bit < COUNT_OF(join_words); bit++)
		tree_uint(tree, join_words[bit].element, joined >> bit & 1);
	tree_close(tree);
	/* Only InfiniBand has a fourth way to join: as a full member that only sends. */
	tree_uint(tree, "Membership_Int",
		  printer_fabric(printer)->dialect == DIALECT_OPA ? joined & 7 : joined);
	if (node != NO_NODE)
		put_description(printer, node);
	tree_close(tree);
}

static void put_group(struct printer *printer, const struct member_group *group)
{
	enum dialect dialect = printer_fabric(printer)->dialect;
	const uint8_t *first = group->members[0];
	struct tree *tree = printer->tree;

	tree_open(tree_repeat(tree), "MulticastGroup");
	tree_attribute(tree, "id", group_gid(first, ":0x").text);
	tree_uint(tree, "NumMcGMembers", member_group_size(group));
	tree_text(tree, "MGID", group_gid(first, ":").text);
	tree_hex(tree, "MLID", mcmember_mlid(first, dialect), 8);
	tree_hex(tree, "P_Key", field_of(first, MCMEMBER_PKEY), 4);
	tree_uint(tree, "Mtu", opa_mtu_bytes(field_of(first, MCMEMBER_MTU)));
	put_rate_and_lifetime(tree, dialect, field_of(first, MCMEMBER_RATE),
			      field_of(first, MCMEMBER_LIFETIME));
	tree_hex(tree, "Q_Key", field_of(first, MCMEMBER_QKEY), 8);
	tree_uint(tree, "SL", field_of(first, MCMEMBER_SL));
	tree_hex(tree, "HopLimit", field_of(first, MCMEMBER_HOP_LIMIT), 1);
	tree_hex(tree, "FlowLabel", field_of(first, MCMEMBER_FLOW_LABEL), 1);
	tree_hex(tree, "TClass", field_of(first, MCMEMBER_TRAFFIC_CLASS), 2);
	for (size_t i = 0; printer->query->detail >= SHOW_MEMBERS && i < group->count; i++)
		put_member(printer, group->members[i]);
	tree_close(tree);
}

int show_members(struct printer *printer, const struct report *report, struct error *err)
{
	struct member_groups groups = member_groups_of(printer_fabric(printer));
	bool with_groups = printer->query->detail >= SHOW_GROUPS;

	(void)report;
	(void)err;
	if (printer->tree) {
		tree_open(printer->tree, "MCGroupSummary");
		printer->tree->indent += printer->tree->indent_step;
		tree_uint(printer->tree, "NumMcGroups", groups.count);
	} else {
		out_printf(printer->out, "Multicast Group Summary\nNumber of MC Group%s: %zu\n%s",
			   groups.count == 1 ? "" : "s", groups.count, with_groups ? "\n" : "");
	}
	for (size_t i = 0; with_groups && i < groups.count; i++)
		(printer->tree ? put_group : print_group)(printer, &groups.items[i]);
	if (printer->tree)
		printer->tree->indent -= printer->tree->indent_step;
	end_report(printer);
	member_groups_free(&groups);
	return 0;
}
