#include "job.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include "browser.h"
#include "fabscope/base/clock.h"
#include "fabscope/report/report.h"

enum {
	CALM_PAUSE_MS = 1000, /* between runs, while only counters change */
	CALM_COST_FACTOR = 8,
	FETCH_GRACE_MS = 1500, /* for the source to say that it is fetching */
	MENTION_AFTER_MS = 200,
	PROGRESS_STEP_MS = 100,
	WORKER_NICENESS = 5,
	RUNS_AT_ONCE = 3,
	REST_AFTER_MS = 5000,
};

/* What a result was computed from. */
struct inputs {
	uint64_t request; /* the job's */
	uint64_t epoch, matches, generation, topology;
};

/* One run. Its thread owns it until `done` is set, except for `job` and `progress`. */
struct run {
	struct job *job; /* NULL once nobody wants the result */
	const struct job_type *type;
	struct inputs inputs;
	struct query query;
	struct thresholds thresholds;
	struct match *matches[SCOPE_COUNT];
	void *argument, *result;
	struct interest wants;
	struct progress progress;
	struct error err;
	int64_t started_ms, ended_ms;
	pthread_t thread;
	int descriptor;
	atomic_bool done;
};

struct job {
	struct ui *ui;
	const struct job_type *type;
	void *argument;
	uint64_t request; /* counts new arguments */
	unsigned needs, uses;
	int64_t asked_ms;      /* when the source was first asked for those; 0 if not yet */
	struct interest wants; /* the last that a run had any of */
	struct run *running, *ended, *shown;
	bool lacks_data, awaits_source;
	struct error lack;
	int64_t kept_ms;
	void (*dropping)(void *context);
	void *context;
};

static void run_free(struct run *run)
{
	if (!run)
		return;
	if (run->result)
		run->type->free_result(run->result);
	for (int scope = 0; scope < SCOPE_COUNT; scope++)
		match_release(run->matches[scope]);
	view_release(run->query.view);
	interest_free(&run->wants);
	free(run->argument);
	free(run);
}

static void *run_thread(void *context)
{
	struct run *run = context;
	id_t self = (id_t)gettid();

	/* Keys come first where cores are few. */
	setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + WORKER_NICENESS);
	run->result = run->type->run(&run->query, run->argument, &run->err);
	if (run->type->self_contained) {
		view_release(run->query.view);
		run->query.view = NULL;
	}
	run->ended_ms = clock_ms();
	run->done = true;
	eventfd_write(run->descriptor, 1);
	return NULL;
}

static struct inputs present_inputs(const struct job *job)
{
	const struct ui *ui = job->ui;
	const struct view *view = ui->view;
	struct inputs inputs = { .request = job->request,
				 .generation = view->generation,
				 .topology = view->fabric->edits + view->tables->edits };

	if (!job->type->unscoped) {
		inputs.epoch = ui->epoch + (job->type->once ? 0 : ui->ends_epoch);
		inputs.matches = ui->matches;
	}
	return inputs;
}

static bool answers_request(const struct job *job, const struct run *run)
{
	return run && run->inputs.request == job->request &&
	       run->inputs.epoch == present_inputs(job).epoch;
}

static void start(struct job *job)
{
	struct ui *ui = job->ui;
	struct run *run = xcalloc(1, sizeof(*run));

	run->job = job;
	run->type = job->type;
	run->inputs = present_inputs(job);
	run->argument = xmemdup(job->argument, job->type->argument_size);
	run->thresholds = ui->thresholds;
	run->query = ui_query(ui);
	run->query.view = view_retain(ui->view);
	run->query.thresholds = &run->thresholds;
	run->query.progress = &run->progress;
	run->query.wants = &run->wants;
	if (job->type->unscoped)
		run->query.focus = run->query.source = run->query.destination = NULL;
	for (int scope = 0; scope < SCOPE_COUNT && !job->type->unscoped; scope++)
		run->matches[scope] = match_retain(ui->scopes[scope].match);
	run->started_ms = run->ended_ms = clock_ms();
	run->descriptor = ui->run_descriptor;

	int failure = pthread_create(&run->thread, NULL, run_thread, run);

	if (failure) {
		error_format(&run->err, ERROR_FAILED, "cannot start a thread: %s",
			     strerror(failure));
		job->ended = run;
		return;
	}
	job->running = run;
	LIST_ADD(&ui->runs, run);
}

static void deliver(struct run *run)
{
	struct job *job = run->job;

	pthread_join(run->thread, NULL);
	if (job)
		job->running = NULL;
	if (job && !run->progress.cancelled) {
		run_free(job->ended);
		job->ended = run;
	} else {
		run_free(run);
	}
}

void jobs_reap(struct ui *ui, bool all)
{
	eventfd_t count;
	size_t kept = 0;

	eventfd_read(ui->run_descriptor, &count);
	for (size_t i = 0; all && i < ui->runs.count; i++)
		ui->runs.items[i]->progress.cancelled = true;
	for (size_t i = 0; i < ui->runs.count; i++) {
		if (all || ui->runs.items[i]->done)
			deliver(ui->runs.items[i]);
		else
			ui->runs.items[kept++] = ui->runs.items[i];
	}
	ui->runs.count = kept;
}

struct job *job_new(struct ui *ui, const struct job_type *type)
{
	struct job *job = xcalloc(1, sizeof(*job));

	job->ui = ui;
	job->type = type;
	job->argument = xcalloc(1, type->argument_size);
	LIST_ADD(&ui->jobs, job);
	return job;
}

void job_free(struct job *job)
{
	if (!job)
		return;
	if (job->running) {
		job->running->job = NULL;
		job->running->progress.cancelled = true;
	}
	run_free(job->ended);
	run_free(job->shown);
	for (size_t i = 0; i < job->ui->jobs.count; i++)
		if (job->ui->jobs.items[i] == job)
			job->ui->jobs.items[i] = job->ui->jobs.items[--job->ui->jobs.count];
	interest_free(&job->wants);
	free(job->argument);
	free(job);
}

void job_on_rest(struct job *job, void (*dropping)(void *context), void *context)
{
	job->dropping = dropping;
	job->context = context;
}

void jobs_rest(struct ui *ui, int64_t frame_ms)
{
	for (size_t i = 0; i < ui->jobs.count && ui->view->status.live; i++) {
		struct job *job = ui->jobs.items[i];

		if (job->type->once || frame_ms - job->kept_ms < REST_AFTER_MS ||
		    (!job->shown && !job->ended))
			continue;
		if (job->dropping)
			job->dropping(job->context);
		run_free(job->shown);
		run_free(job->ended);
		job->shown = job->ended = NULL;
	}
}

void job_set_argument(struct job *job, const void *argument)
{
	if (memcmp(job->argument, argument, job->type->argument_size) == 0)
		return;
	memcpy(job->argument, argument, job->type->argument_size);
	job->request++;
	interest_free(&job->wants);
}

void job_set_needs(struct job *job, unsigned needs)
{
	if (needs & ~job->needs)
		job->asked_ms = 0;
	job->needs = needs;
}

void job_set_uses(struct job *job, unsigned uses)
{
	if (uses & ~job->uses)
		job->asked_ms = 0;
	job->uses = uses;
}

static bool wants_anything(const struct interest *wants)
{
	return wants->data || wants->paths.count || wants->switches.count || wants->opened.count;
}

static void show_ended(struct job *job)
{
	if (!job->ended)
		return;
	run_free(job->shown);
	job->shown = job->ended;
	job->ended = NULL;
	/* Once its blocks are in, a route asks for none, but they must still be kept fresh. */
	if (wants_anything(&job->shown->wants)) {
		interest_free(&job->wants);
		job->wants = interest_copy(&job->shown->wants);
	}
}

static void ask_source(struct job *job)
{
	struct interest *interest = &job->ui->requests.interest;

	interest->data |= job->needs | job->uses | job->wants.data;
	for (size_t i = 0; i < job->wants.paths.count; i++)
		LIST_ADD(&interest->paths, job->wants.paths.items[i]);
	for (size_t i = 0; i < job->wants.switches.count; i++)
		LIST_ADD(&interest->switches, job->wants.switches.items[i]);
	for (size_t i = 0; i < job->wants.opened.count; i++)
		LIST_ADD(&interest->opened, job->wants.opened.items[i]);
	if (!job->asked_ms)
		job->asked_ms = clock_ms();
}

static void check_data(struct job *job)
{
	const struct view *view = job->ui->view;
	unsigned missing =
		(job->needs | job->uses) & ~(view->fabric->has | view->fabric->cut_short);
	bool sweeping = view->status.phase == PHASE_FIRST_SWEEP;
	bool coming = sweeping || missing & view->status.fetching ||
		      clock_ms() - job->asked_ms < FETCH_GRACE_MS;

	job->awaits_source = view->status.live && (missing ? coming : sweeping && job->type->once);
	job->lacks_data = !job->awaits_source && missing & job->needs &&
			  report_check_data(view, job->needs, &job->lack) < 0;
}

/* When the next run should start: 0 for now, INT64_MAX if the result is up to date. */
static int64_t due_ms(const struct job *job)
{
	const struct run *last = job->shown;

	if (!answers_request(job, last))
		return 0;

	struct inputs now = present_inputs(job);
	int64_t cost = last->ended_ms - last->started_ms;

	if (job->type->once && !wants_anything(&last->wants))
		return INT64_MAX;
	if (now.topology != last->inputs.topology || now.matches != last->inputs.matches)
		return last->ended_ms + 2 * cost;
	if (now.generation != last->inputs.generation)
		return last->ended_ms + MAX(CALM_PAUSE_MS, CALM_COST_FACTOR * cost);
	return INT64_MAX;
}

static int percent_of(uint64_t done, uint64_t total)
{
	return total ? (int)(MIN(done, total) * 100 / total) : 0;
}

static void note_wait(const struct job *job)
{
	struct ui *ui = job->ui;
	const struct run *run = job->running;

	if (job_is_settled(job))
		return;
	ui->requests.awaits_fetch |= job->awaits_source;
	ui_wake_at(ui, clock_ms() + PROGRESS_STEP_MS);
	if (!job->awaits_source && !job->type->once)
		ui->requests.unsettled = true;
	if (run && clock_ms() - run->started_ms < MENTION_AFTER_MS)
		ui->requests.imminent = ui->requests.unsettled = true;
	if (run && clock_ms() - run->started_ms >= MENTION_AFTER_MS)
		ui->requests.busy_percent = percent_of(run->progress.done, run->progress.total);
}

const void *job_keep(struct job *job)
{
	job->kept_ms = clock_ms();
	show_ended(job);
	ask_source(job);
	check_data(job);
	if (job->running && !answers_request(job, job->running)) {
		job->running->progress.cancelled = true;
		/* The next run need not wait for it, unless they pile up. */
		if (job->ui->runs.count < RUNS_AT_ONCE) {
			job->running->job = NULL;
			job->running = NULL;
		}
	}
	if (!job->running && !job->awaits_source && !job->lacks_data &&
	    (job->type->unscoped || scopes_are_settled(job->ui))) {
		int64_t due = due_ms(job);

		if (due <= clock_ms())
			start(job);
		else
			ui_wake_at(job->ui, due);
	}
	note_wait(job);
	return job_result(job);
}

const void *job_result(const struct job *job)
{
	/* A slow job's old answer would pass for the new one. */
	bool outdated =
		(job->type->once || job->awaits_source) && !answers_request(job, job->shown);

	return job->shown && !job->lacks_data && !outdated ? job->shown->result : NULL;
}

const struct view *job_view(const struct job *job)
{
	return job->shown ? job->shown->query.view : NULL;
}

int64_t job_started_ms(const struct job *job)
{
	return job->shown->started_ms;
}

bool job_is_running(const struct job *job)
{
	return job->running;
}

const char *job_failure(const struct job *job)
{
	if (job->lacks_data)
		return job->lack.message;
	return answers_request(job, job->shown) && !job->shown->result ? job->shown->err.message
								       : NULL;
}

bool job_is_settled(const struct job *job)
{
	return job->lacks_data || answers_request(job, job->shown);
}

static void draw_progress(struct area area, const char *doing, uint64_t done, uint64_t total)
{
	enum { WIDTH = 44 };

	area_take_top(&area, (area.height - 2) * 2 / 5);
	area_take_left(&area, (area.width - WIDTH) / 2);

	struct pen title = pen_next(&area), bar = pen_next(&area);

	pen_text(&title, ROLE_PLAIN, doing);
	pen_bar(&bar, ROLE_GRAPH, percent_of(done, total) / 100.0, WIDTH - 5);
	if (total)
		pen_printf(&bar, ROLE_PLAIN, " %3d%%", percent_of(done, total));
}

void job_draw_wait(const struct job *job, struct area area)
{
	const struct source_status *status = &job->ui->view->status;
	const struct run *run = job->running;

	if (job_failure(job))
		draw_notice(area, ROLE_NOTICE, job_failure(job));
	else if (job->awaits_source && status->phase == PHASE_FIRST_SWEEP)
		draw_progress(area, "Waiting for the first sweep", status->sweep_done,
			      status->sweep_total);
	else if (job->awaits_source)
		draw_progress(area, "Fetching from the fabric", status->fetch_done,
			      status->fetch_total);
	else if (run && clock_ms() - run->started_ms >= MENTION_AFTER_MS)
		draw_progress(area, "Working", run->progress.done, run->progress.total);
}
