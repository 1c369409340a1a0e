/* The verify reports: what the fabric has that its plan lacks, and then the other way round. */
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

#include "fabscope/analysis/verify.h"
#include "fabscope/model/port_details.h"
#include "planned.h"

#define TAKEN "Duplicate Port in input or incorrectly cabled"

enum { PHRASE_SIZE = 512 };

/* What differs between the reports on nodes, on managers and on links. */
struct subject {
	enum plan_part part;
	const char *noun;      /* "FI", "SM", "Link" */
	const char *adjective; /* "External ", or "" */
	const char *element;
	const char *plan_faults;
	/* Optional: the lines above the first fault of the fabric, and of the plan. */
	void (*headings[2])(struct printer *printer, int detail);
	/* In text and in a tree, with the problem's own words. */
	void (*show[2])(struct printer *printer, const struct subject *subject,
			const struct verdict *verdict, int detail);
};

__attribute__((format(printf, 3, 4))) static void say(struct printer *printer, unsigned indent,
						      const char *format, ...)
{
	char phrase[PHRASE_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(phrase, sizeof(phrase), format, arguments);
	va_end(arguments);
	if (printer->tree) {
		tree_text(tree_repeat(printer->tree), "Problem", phrase);
		return;
	}
	out_spaces(printer->out, indent);
	out_text(printer->out, phrase);
	out_char(printer->out, '\n');
}

static void say_mismatches(struct printer *printer, unsigned indent, const struct verdict_end *end)
{
	const struct fabric *fabric = printer_fabric(printer);

	if (end->mismatches & MISMATCH_NODE_GUID)
		say(printer, indent, "NodeGuid mismatch: expected: 0x%016llx found: 0x%016llx",
		    (unsigned long long)end->wanted.node_guid,
		    (unsigned long long)fabric_node(fabric, end->place.node)->guid);
	if (end->mismatches & MISMATCH_NAME)
		say(printer, indent, "NodeDesc mismatch: expected: '%s' found: '%s'",
		    end->wanted.name, fabric_node_name(fabric, end->place.node));
	if (end->mismatches & MISMATCH_PORT_NUMBER)
		say(printer, indent, "PortNum mismatch: expected: %3u found: %3u",
		    end->wanted.number, fabric_port(fabric, end->place.port)->number);
	if (end->mismatches & MISMATCH_PORT_GUID)
		say(printer, indent, "PortGuid mismatch: expected: 0x%016llx found: 0x%016llx",
		    (unsigned long long)end->wanted.port_guid,
		    (unsigned long long)fabric_port(fabric, end->place.port)->guid);
	if (end->mismatches & MISMATCH_TYPE)
		say(printer, indent, "NodeType mismatch: expected: %s found: %s",
		    type_word(end->wanted.type),
		    type_word(fabric_node(fabric, end->place.node)->type));
	if (end->mismatches & MISMATCH_STATE) {
		const char *state = port_state_name(fabric_port(fabric, end->place.port)->state);

		say(printer, indent, "Port not Active: PortState: %c%s", toupper(*state),
		    state + 1);
	}
}

/* Of a node or a manager. Closes its element. */
static void say_problem(struct printer *printer, const struct subject *subject,
			const struct verdict *verdict, int detail)
{
	if (detail)
		say_mismatches(printer, 0, verdict->ends);
	if (verdict->problem == PROBLEM_DIFFERENT)
		say(printer, 0, "%s Attributes Inconsistent",
		    subject->part == PLAN_NODES ? "Node" : subject->noun);
	else if (verdict->problem == PROBLEM_DUPLICATE)
		say(printer, 0, "Duplicate %s in input", subject->noun);
	else
		say(printer, 0, "%s %s",
		    verdict->problem == PROBLEM_MISSING ? "Missing" : "Unexpected", subject->noun);
	if (printer->tree)
		tree_close(printer->tree);
}

static void print_node_heading(struct printer *printer, int detail)
{
	(void)detail;
	out_str(printer->out, "NodeGUID         Type Name\n");
}

static void print_manager_heading(struct printer *printer, int detail)
{
	(void)detail;
	out_str(printer->out, "NodeGUID          Port PortGUID         Type Name\n");
}

static void print_planned_link_heading(struct printer *printer, int detail)
{
	out_str(printer->out, "Rate MTU   NodeGUID          Port or PortGUID    Type Name\n");
	print_cable_heading(printer, 0, detail);
}

static void print_found_link_heading(struct printer *printer, int detail)
{
	print_link_heading(printer, 0, detail);
}

/* What was found, in the terms of a plan, whose layout it shares. */
static struct plan_port as_planned(const struct printer *printer, struct plan_place place)
{
	const struct fabric *fabric = printer_fabric(printer);
	const struct node *node = fabric_node(fabric, place.node);
	struct plan_port found = { .node_guid = node->guid,
				   .name = fabric_node_name(fabric, place.node),
				   .details = node_details(printer, place.node),
				   .type = node->type };

	if (place.port != NO_PORT) {
		found.port_guid = fabric_port(fabric, place.port)->guid;
		found.has_number = true;
		found.number = fabric_port(fabric, place.port)->number;
		found.details = fabric_port_text(fabric, place.port, PORT_MANAGER_DETAILS);
	}
	return found;
}

static void show_found_node(struct printer *printer, const struct subject *subject,
			    const struct verdict *verdict, int detail)
{
	struct plan_port node = as_planned(printer, verdict->ends->place);

	if (printer->tree) {
		open_with_guid(printer, "Node", node.node_guid);
		tree_hex(printer->tree, "NodeGUID", node.node_guid, 16);
		put_node_type(printer, node.type);
		put_node_name(printer, verdict->ends->place.node);
	} else {
		print_planned_node(printer, 0, "", &node);
	}
	say_problem(printer, subject, verdict, detail);
}

static void show_planned_node(struct printer *printer, const struct subject *subject,
			      const struct verdict *verdict, int detail)
{
	if (printer->tree)
		open_planned_node(printer, "Node", verdict->item);
	else
		print_planned_node(printer, 0, "", &verdict->ends->wanted);
	say_problem(printer, subject, verdict, detail);
}

static void show_found_manager(struct printer *printer, const struct subject *subject,
			       const struct verdict *verdict, int detail)
{
	struct plan_place place = verdict->ends->place;
	struct plan_port manager = as_planned(printer, place);

	if (printer->tree) {
		open_with_port(printer, "SM", place.port);
		tree_hex(printer->tree, "NodeGUID", manager.node_guid, 16);
		tree_uint(printer->tree, "PortNum", manager.number);
		tree_hex(printer->tree, "PortGUID", manager.port_guid, 16);
		put_node_type(printer, manager.type);
		put_node_name(printer, place.node);
		put_detail(printer, "SMDetails", manager.details);
	} else {
		print_planned_manager(printer, 0, "", &manager, place.node);
	}
	say_problem(printer, subject, verdict, detail);
}

static void show_planned_manager(struct printer *printer, const struct subject *subject,
				 const struct verdict *verdict, int detail)
{
	const struct verdict_end *end = verdict->ends;

	if (printer->tree)
		open_planned_manager(printer, "SM", verdict->item, end->place.node);
	else
		print_planned_manager(printer, 0, "", &end->wanted, end->place.node);
	say_problem(printer, subject, verdict, detail);
}

static void show_found_end(struct printer *printer, const char *lead, const struct verdict_end *end,
			   int detail)
{
	if (printer->tree)
		open_link_port(printer, end->place.port, detail);
	else
		print_link_port(printer, 0, lead, end->place.port, detail);
	if (detail)
		say_mismatches(printer, 4, end);
	if (printer->tree)
		tree_close(printer->tree);
}

static void show_found_link(struct printer *printer, const struct subject *subject,
			    const struct verdict *verdict, int detail)
{
	const struct fabric *fabric = printer_fabric(printer);
	const struct verdict_end *ends = verdict->ends;
	port_id lead = ends[0].place.port;
	struct short_text rate = rate_lead(nominal_rate(fabric_port(fabric, lead)->rate));

	(void)subject;
	if (printer->tree)
		open_link(printer, lead, ends[1].place.port, detail);
	show_found_end(printer, rate.text, &ends[0], detail);
	show_found_end(printer, "<->", &ends[1], detail);
	if (printer->tree)
		put_link_module(printer, ends[1].place.port, detail);
	else if (detail)
		print_link_details(printer, 0, lead);
	if (verdict->problem == PROBLEM_UNEXPECTED)
		say(printer, 0, "Unexpected Link");
	if (ends[0].mismatches || ends[1].mismatches)
		say(printer, 0, "Port Attributes Inconsistent");
	if (verdict->wanted_rate)
		say(printer, 0, "Link Rate mismatch: expected: %s found: %s",
		    rate_lead(verdict->wanted_rate).text, rate.text);
	if (verdict->wrong_mtu)
		say(printer, 0, "Link MTU mismatch: expected minimum MTU: %5u found MTU: %5u",
		    printer->query->plan->links.items[verdict->item].mtu, link_mtu(fabric, lead));
	if (printer->tree)
		tree_close(printer->tree);
}

/* In JSON, members of one name form one array, so they must be neighbours. */
static bool is_json(const struct printer *printer)
{
	return printer->tree && printer->tree->syntax == TREE_JSON;
}

static void show_real_far_end(struct printer *printer, const struct verdict *verdict)
{
	bool first_found = verdict->ends[0].place.port != NO_PORT;
	port_id found = verdict->ends[!first_found].place.port;
	struct verdict_end far = { .place.port =
					   fabric_port(printer_fabric(printer), found)->peer };

	if (far.place.port != NO_PORT && is_json(printer))
		show_found_end(printer, "", &far, 0);
	say(printer, 0, "Incorrect Link, %s port %s", first_found ? "2nd" : "1st",
	    far.place.port == NO_PORT ? "not found" : "found to be:");
	if (far.place.port != NO_PORT && !is_json(printer))
		show_found_end(printer, "", &far, 0);
}

static void show_planned_link(struct printer *printer, const struct subject *subject,
			      const struct verdict *verdict, int detail)
{
	const struct plan_link *link = &printer->query->plan->links.items[verdict->item];

	(void)subject;
	if (printer->tree)
		open_planned_link(printer, "Link", verdict->item, detail);
	for (unsigned end = 0; end < 2; end++) {
		if (printer->tree)
			open_planned_end(printer, link, end, detail);
		else
			print_planned_end(printer, 0, link, end, detail);
		if (verdict->ends[end].taken && detail)
			say(printer, 4, TAKEN);
		if (printer->tree)
			tree_close(printer->tree);
	}
	if (!printer->tree && detail)
		print_cable_texts(printer, 0, planned_cable_texts(link));
	if (verdict->problem == PROBLEM_MISCONNECTED)
		show_real_far_end(printer, verdict);
	else
		say(printer, 0, verdict->problem == PROBLEM_MISSING ? "Missing Link" : TAKEN);
	if (printer->tree)
		tree_close(printer->tree);
}

static void put_count(struct printer *printer, size_t count, const char *before, const char *noun,
		      const char *after)
{
	char element[64];

	snprintf(element, sizeof(element), "%s%ss%s", before, noun, after);
	tree_uint(printer->tree, element, count);
}

static void show_faults(struct printer *printer, const struct subject *subject, bool of_plan,
			const struct verdicts *verdicts)
{
	int detail = printer->query->detail - 1;
	char title[128];

	snprintf(title, sizeof(title), "%s%ss %s", subject->adjective, subject->noun,
		 of_plan ? subject->plan_faults : "Found with incorrect configuration");
	if (printer->tree)
		tree_comment(printer->tree, title);
	else
		out_printf(printer->out, "%s:\n", title);
	for (size_t i = 0; i < verdicts->faults.count && detail >= 0; i++) {
		if (!i && !printer->tree)
			subject->headings[of_plan](printer, detail);
		subject->show[of_plan](printer, subject, &verdicts->faults.items[i], detail);
		if (!printer->tree)
			out_char(printer->out, '\n');
	}
}

static void show_checked(struct printer *printer, const struct subject *subject, bool of_plan,
			 const struct verdicts *verdicts)
{
	const char *side = of_plan ? "Input" : "Fabric";

	if (!printer->tree) {
		out_printf(printer->out, "%zu of %zu %s %ss Checked\n\n", verdicts->checked,
			   verdicts->total, side, subject->noun);
		return;
	}
	put_count(printer, verdicts->checked, side, subject->noun, "Checked");
	put_count(printer, verdicts->total, of_plan ? "TotalInput" : "TotalFabric", subject->noun,
		  "");
}

static void show_totals(struct printer *printer, const struct subject *subject,
			const struct verification *result)
{
	static const char *const names[PROBLEM_COUNT] = { "Missing", "Unexpected", "Misconnected",
							  "Duplicate", "Different" };
	size_t total = result->of_fabric.faults.count + result->of_plan.faults.count;

	printer->found_fault |= total > 0;
	if (printer->tree)
		put_count(printer, total, "Total", subject->noun, "Incorrect");
	else
		out_printf(printer->out, "Total of %zu Incorrect %ss found\n", total,
			   subject->noun);
	for (enum problem problem = 0; problem < PROBLEM_COUNT; problem++) {
		if (problem == PROBLEM_MISCONNECTED && subject->part != PLAN_LINKS)
			continue;
		if (!printer->tree)
			out_printf(printer->out, "%zu %s%s", result->counts[problem],
				   names[problem], problem + 1 < PROBLEM_COUNT ? ", " : "\n");
		else if (subject->part != PLAN_MANAGERS)
			tree_uint(printer->tree, names[problem], result->counts[problem]);
	}
}

/* Why there is nothing to verify, or NULL. */
static const char *reason_to_skip(const struct query *query, enum plan_part part)
{
	const struct fabric *fabric = query->view->fabric;
	const struct plan *plan = query->plan;

	if (!plan)
		return "-T option not specified";
	if (plan->typed_by_hand && part != PLAN_LINKS &&
	    !(part == PLAN_NODES ? plan->nodes.count : plan->managers.count))
		return "the plan lists only cables";
	if (part == PLAN_MANAGERS && fabric->dialect == DIALECT_IB &&
	    !(fabric->has & DATA_MANAGERS))
		return "the source does not list subnet managers";
	return NULL;
}

static int show_report(struct printer *printer, const struct subject *subject, int variant)
{
	const struct query *query = printer->query;
	const char *reason = reason_to_skip(query, subject->part);
	struct verification result;
	char title[128];

	snprintf(title, sizeof(title), "%s%s%s Topology Verification", subject->adjective,
		 subject->noun, printer->tree && subject->part != PLAN_LINKS ? "" : "s");
	begin_titled(printer, subject->element, title);
	if (reason) {
		say_skipped(printer, reason);
		end_report(printer);
		return 0;
	}
	if (!printer->plan_match)
		printer->plan_match = plan_resolve(query->plan, query->view->fabric);
	result = subject->part == PLAN_NODES   ? verify_nodes(query, printer->plan_match, variant)
		 : subject->part == PLAN_LINKS ? verify_links(query, printer->plan_match, variant)
					       : verify_managers(query, printer->plan_match);
	show_planned_focus(printer, subject->part);
	show_faults(printer, subject, false, &result.of_fabric);
	if (!is_json(printer))
		show_checked(printer, subject, false, &result.of_fabric);
	show_faults(printer, subject, true, &result.of_plan);
	if (is_json(printer))
		show_checked(printer, subject, false, &result.of_fabric);
	show_checked(printer, subject, true, &result.of_plan);
	show_totals(printer, subject, &result);
	end_report(printer);
	verification_free(&result);
	return 0;
}

int report_verify_nodes(struct printer *printer, const struct report *report, struct error *err)
{
	static const char *const elements[] = { [NODE_ADAPTER] = "VerifyFIs",
						[NODE_SWITCH] = "VerifySWs",
						[NODE_ROUTER] = "VerifyRTs" };
	const struct subject nodes = { PLAN_NODES,
				       type_word(report->variant),
				       "",
				       elements[report->variant],
				       "Expected but Missing or Duplicate in input",
				       { print_node_heading, print_node_heading },
				       { show_found_node, show_planned_node } };

	(void)err;
	return show_report(printer, &nodes, report->variant);
}

int report_verify_managers(struct printer *printer, const struct report *report, struct error *err)
{
	static const struct subject managers = { PLAN_MANAGERS,
						 "SM",
						 "",
						 "VerifySMs",
						 "Expected but Missing or Duplicate in input",
						 { print_manager_heading, print_manager_heading },
						 { show_found_manager, show_planned_manager } };

	(void)err;
	return show_report(printer, &managers, report->variant);
}

int report_verify_links(struct printer *printer, const struct report *report, struct error *err)
{
	const struct subject links = { PLAN_LINKS,
				       "Link",
				       scope_words[report->variant].adjective,
				       scope_words[report->variant].verify_element,
				       "Expected but Missing, Duplicate in input or Incorrect",
				       { print_found_link_heading, print_planned_link_heading },
				       { show_found_link, show_planned_link } };

	(void)err;
	return show_report(printer, &links, report->variant);
}
