#include "view.h"

#include <stdlib.h>

#include "fabscope/model/logbook.h"

struct counted_view {
	struct view view;
	struct dataset parts;
	const struct view *lender; /* whose parts they are, if they are not its own */
	atomic_uint references;
};

static struct counted_view *counted(const struct view *view)
{
	return (struct counted_view *)view;
}

void dataset_init(struct dataset *dataset, enum dialect dialect)
{
	*dataset = (struct dataset){ fabric_new(dialect),
				     counters_new(),
				     tables_new(),
				     journal_new(),
				     { .beacon = NO_PORT } };
}

void dataset_free(struct dataset *dataset)
{
	fabric_free(dataset->fabric);
	counters_free(dataset->counters);
	tables_free(dataset->tables);
	journal_free(dataset->journal);
	*dataset = (struct dataset){ 0 };
}

const struct view *view_with_fabric(const struct dataset *dataset, struct fabric *fabric,
				    uint64_t generation)
{
	struct counted_view *made = xcalloc(1, sizeof(*made));
	struct dataset *parts = &made->parts;

	*parts = (struct dataset){ .fabric = fabric,
				   .counters = counters_copy(dataset->counters),
				   .tables = tables_copy(dataset->tables),
				   .journal = journal_copy(dataset->journal) };
	made->view = (struct view){ parts->fabric,   parts->counters, parts->tables, parts->journal,
				    dataset->status, generation,      NULL };
	atomic_init(&made->references, 1);
	return &made->view;
}

const struct view *view_with_logs(const struct view *base, const struct logbook *logs,
				  uint64_t generation)
{
	struct counted_view *made = xmalloc(sizeof(*made));

	made->view = *base;
	made->view.generation = generation;
	made->view.logs = logbook_retain(logs);
	made->parts = counted(base)->parts;
	made->lender = view_retain(base);
	atomic_init(&made->references, 1);
	return &made->view;
}

const struct view *view_of(struct dataset *dataset)
{
	fabric_reindex(dataset->fabric);
	return view_with_fabric(dataset, fabric_copy(dataset->fabric), 1);
}

const struct view *view_since_baseline(const struct view *view)
{
	struct dataset parts = counted(view)->parts;

	parts.status = view->status;

	const struct view *copy =
		view_with_fabric(&parts, fabric_copy(parts.fabric), view->generation);

	counted(copy)->view.logs = logbook_retain(view->logs);
	counters_subtract_baseline(counted(copy)->parts.counters, parts.fabric->port_count);
	return copy;
}

const struct view *view_retain(const struct view *view)
{
	atomic_fetch_add_explicit(&counted(view)->references, 1, memory_order_relaxed);
	return view;
}

void view_release(const struct view *view)
{
	if (!view ||
	    atomic_fetch_sub_explicit(&counted(view)->references, 1, memory_order_acq_rel) > 1)
		return;
	if (counted(view)->lender)
		view_release(counted(view)->lender);
	else
		dataset_free(&counted(view)->parts);
	logbook_release(view->logs);
	free(counted(view));
}

bool view_is_incomplete(const struct view *view)
{
	const struct fabric *fabric = view->fabric;

	return fabric->totals.silent_nodes || fabric->totals.mute_ports || fabric->cut_short;
}
