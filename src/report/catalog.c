/* Which reports there are, and what data each takes. */
#include <string.h>
#include <strings.h>

#include "fabscope/report/report.h"

static const struct report *const families[] = { own_reports, node_reports, link_reports,
						 route_reports, plan_reports };

const struct report *report_at(size_t position)
{
	for (size_t i = 0; i < COUNT_OF(families); i++)
		for (const struct report *report = families[i]; report->name; report++)
			if (position-- == 0)
				return report;
	return NULL;
}

static bool is_called(const struct report *report, const char *name)
{
	for (size_t i = 0; i < COUNT_OF(report->aliases); i++)
		if (report->aliases[i] && strcasecmp(name, report->aliases[i]) == 0)
			return true;
	return strcasecmp(name, report->name) == 0;
}

const struct report *report_find(const char *name, struct error *err)
{
	const struct report *report, *nearest = report_at(0);

	for (size_t i = 0; (report = report_at(i)); i++)
		if (is_called(report, name))
			return report;
	for (size_t i = 0; (report = report_at(i)); i++)
		if (text_distance(name, report->name) < text_distance(name, nearest->name))
			nearest = report;
	if (strcasecmp(name, "dgmember") == 0)
		error_usage(
			err,
			"dgmember needs the vendor's fabric manager, which alone knows the device groups");
	else if (text_distance(name, nearest->name) <= 3)
		error_usage(err, "there is no report '%s'; did you mean %s?", name, nearest->name);
	else
		error_usage(err, "there is no report '%s'; --list reports names them all", name);
	return NULL;
}

unsigned report_data(const struct report *report, int detail, const struct report_options *options)
{
	const unsigned on_request = DATA_COUNTERS | DATA_ROUTES | DATA_QOS | DATA_DOWN_PORTS;
	const struct report *parts[REPORT_PART_LIMIT];
	size_t count = report_parts(report, parts);
	unsigned data = 0;

	for (size_t i = 0; i < count; i++) {
		const struct report *part = parts[i];
		unsigned needs = part->needs;
		unsigned uses =
			part->uses | (part->also_uses ? part->also_uses(detail, options) : 0);

		if (options->live && !report_is_ours(part))
			uses &= ~on_request | options->asked;
		/* A trace fetches a block a hop instead. */
		data |= (needs | uses) & ~(options->live && part->needs_ends ? DATA_ROUTES : 0);
	}
	return data;
}

bool report_is_ours(const struct report *report)
{
	for (size_t i = 0; own_reports[i].name; i++)
		if (report == &own_reports[i])
			return true;
	return report->sheet;
}

size_t report_parts(const struct report *report, const struct report *parts[REPORT_PART_LIMIT])
{
	size_t count = 0;
	struct error ignored;
	char names[256], *rest = names;

	if (!report->includes) {
		parts[0] = report;
		return 1;
	}
	text_copy(names, sizeof(names), report->includes);
	while (rest && count < REPORT_PART_LIMIT) {
		const char *name = strsep(&rest, " ");

		if (*name && (parts[count] = report_find(name, &ignored)))
			count++;
	}
	return count;
}

static const struct {
	enum data data;
	const char *what, *remedy;
} remedies[] = {
	{ DATA_COUNTERS, "port counters",
	  "save them with `fabscope -s -o snapshot`, or add ibdiagnet2.db_csv" },
	{ DATA_LINEAR, "forwarding tables",
	  "save them with `fabscope -r -o snapshot`, or add the output of dump_fts" },
	{ DATA_MULTICAST, "multicast tables",
	  "save them with `fabscope -r -o snapshot`, or add the output of `dump_fts -M`" },
	{ DATA_PORT_GROUPS, "port groups", "save them with `fabscope -r -o snapshot`" },
	{ DATA_QOS | DATA_BUFFER_CONTROL, "QoS tables",
	  "save them with `fabscope -V -o snapshot`" },
	{ DATA_QUARANTINE, "quarantined nodes",
	  "only a live Omni-Path fabric's manager knows them" },
	{ DATA_CABLE_INFO, "cable data", "save it with `fabscope -o snapshot`" },
	{ DATA_LIDS, "LIDs", "run ibnetdiscover while a subnet manager is up" },
	{ DATA_PORT_INFO, "port details", "save them with `fabscope -o snapshot`" },
	{ DATA_MANAGERS, "subnet managers", "save them with `fabscope -o snapshot`" },
	{ DATA_GROUPS, "multicast groups", "save them with `fabscope -o snapshot`" },
	{ DATA_ALL, "data of the kind needed", "save it with `fabscope -s -r -V -o snapshot`" },
};

int report_check_data(const struct view *view, unsigned needs, struct error *err)
{
	const struct fabric *fabric = view->fabric;
	unsigned lacking = needs & ~(fabric->has | fabric->cut_short);

	for (size_t i = 0; i < COUNT_OF(remedies); i++) {
		if (!(lacking & remedies[i].data))
			continue;
		if (view->status.live)
			return error_set(err, "the fabric gave no %s; is a subnet manager running?",
					 remedies[i].what);
		return error_set(err, "%s has no %s: %s", view->status.name, remedies[i].what,
				 remedies[i].remedy);
	}
	return 0;
}
