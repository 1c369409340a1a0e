#include "fabscope/format/load.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "fabscope/base/verbose.h"
#include "fabscope/format/snapshot.h"
#include "text_format.h"

/* `ibnetdiscover -s` prints some 30 MB of progress before the topology of a full subnet. */
enum { PREAMBLE_LIMIT = 64 * 1024 * 1024 };
/* Trying a line on every format takes as long as reading this many bytes. */
enum { LINE_COST = 32 };

static const struct text_format *const text_formats[] = {
	&ibnetdiscover_format, &port_list_format,  &iblinkinfo_format, &link_list_format,
	&db_csv_format,	       &route_dump_format, &fdbs_format,       &net_dump_format,
};

/* One file being read. A format's state lasts across the lines of others. */
struct text_file {
	struct draft *draft;
	void *states[COUNT_OF(text_formats)];
	size_t current; /* COUNT_OF(text_formats) until a line is claimed */
	size_t skipped_bytes;
};

static enum line_verdict read_line(struct text_file *file, char *line, struct error *err)
{
	struct draft *draft = file->draft;

	if (file->current < COUNT_OF(text_formats)) {
		enum line_verdict verdict = text_formats[file->current]->read(
			file->states[file->current], draft, line, err);

		if (verdict != LINE_FOREIGN)
			return verdict;
	}
	for (size_t i = 0; i < COUNT_OF(text_formats); i++) {
		if (i == file->current || !text_formats[i]->claims(line))
			continue;
		if (!file->states[i]) {
			file->states[i] = xcalloc(1, text_formats[i]->state_size);
			VERBOSE(SUBSYSTEM_FORMAT, LEVEL_CHOICE,
				"%s: read as %s, because no other format has a line like line %" PRIu64,
				draft->at.file, text_formats[i]->name, draft->at.line);
		}
		file->current = i;
		return text_formats[i]->read(file->states[i], draft, line, err);
	}
	return LINE_FOREIGN;
}

static int judge_unclaimed(const struct text_file *file, struct error *err)
{
	/* OpenSM leaves its multicast dump empty while there are no groups. */
	if (!file->skipped_bytes && file->draft->file_count > 1) {
		VERBOSE(SUBSYSTEM_FORMAT, LEVEL_WARN, "%s: not using it, because it is empty",
			file->draft->at.file);
		return 0;
	}
	if (!file->skipped_bytes)
		return error_set(err, "%s: the file is empty", file->draft->at.file);
	return error_set(
		err,
		"%s: not a fabric file: expected a snapshot, or the output of ibnetdiscover, iblinkinfo, ibroute, dump_fts, ibdiagnet or OpenSM's dumps (a plan goes with -T, a log with --log)",
		file->draft->at.file);
}

/* The length of a colour code, such as grep and a shell's prompt leave in a saved session. */
static size_t colour_code_length(const char *at)
{
	size_t length = at[0] == '\033' && at[1] == '[' ? 2 + strspn(at + 2, "0123456789;") : 0;

	return length && (at[length] == 'm' || at[length] == 'K') ? length + 1 : 0;
}

/* Undoes what copying did to a line. A quoted name keeps its bytes. */
static void clean_line(char *line)
{
	char *to = line;
	bool quoted = false;

	if (!strpbrk(line, "\033\xc2"))
		return;
	while (*line) {
		quoted ^= *line == '"';
		if (!quoted && colour_code_length(line)) {
			line += colour_code_length(line);
		} else if (text_starts_with(line, "\xc2\xa0")) {
			*to++ = ' ';
			line += 2;
		} else {
			*to++ = *line++;
		}
	}
	*to = '\0';
}

static int read_lines(struct text_file *file, struct input *input, struct error *err)
{
	struct draft *draft = file->draft;
	char *line;
	int status;

	while ((status = input_line(input, &line, err)) > 0) {
		enum line_verdict verdict = LINE_FOREIGN;

		draft->at.line = input_line_number(input);
		clean_line(line);
		line = skip_blanks(line);
		if (*line)
			verdict = read_line(file, line, err);
		if (verdict == LINE_BAD)
			return -1;
		if (verdict == LINE_FOREIGN && *line) {
			VERBOSE(SUBSYSTEM_FORMAT, LEVEL_INFO, "%s:%" PRIu64 ": skipped: %.80s",
				draft->at.file, draft->at.line, line);
			file->skipped_bytes += strlen(line);
		}
		if (file->current == COUNT_OF(text_formats) &&
		    file->skipped_bytes + draft->at.line * LINE_COST > PREAMBLE_LIMIT)
			break;
	}
	if (status < 0)
		return -1;
	return file->current == COUNT_OF(text_formats) ? judge_unclaimed(file, err) : 0;
}

static int read_text(struct input *input, struct draft *draft, struct error *err)
{
	struct text_file file = { .draft = draft, .current = COUNT_OF(text_formats) };
	uint32_t name = names_add(&draft->texts, input_name(input), strlen(input_name(input)));
	int status;

	draft->at = (struct origin){ .file = draft->texts.texts[name] };
	status = read_lines(&file, input, err);
	for (size_t i = 0; i < COUNT_OF(text_formats); i++) {
		if (!file.states[i])
			continue;
		if (!status && text_formats[i]->finish)
			status = text_formats[i]->finish(file.states[i], draft, err);
		if (text_formats[i]->release)
			text_formats[i]->release(file.states[i]);
		free(file.states[i]);
	}
	return status;
}

bool format_recognize(struct bytes head)
{
	char *text = xstrdup(head.data), *rest = text;
	bool found = snapshot_recognize(head);

	for (char *line; !found && (line = strsep(&rest, "\r\n"));)
		for (size_t i = 0; i < COUNT_OF(text_formats) && !found; i++)
			found = text_formats[i]->claims(skip_blanks(line));
	free(text);
	return found;
}

struct loading {
	struct dataset *dataset;
	struct draft draft;
	bool has_snapshot, has_text;
};

static int read_input(struct loading *loading, struct input *input, struct error *err)
{
	struct bytes head;

	if (input_peek(input, &head, err))
		return -1;
	if (!snapshot_recognize(head)) {
		loading->has_text = true;
		return read_text(input, &loading->draft, err);
	}
	if (loading->has_snapshot)
		return error_set(
			err,
			"%s: two snapshots cannot be merged; to compare them, give one with --against",
			input_name(input));
	VERBOSE(SUBSYSTEM_FORMAT, LEVEL_CHOICE,
		"%s: read as a snapshot, because of its root element", input_name(input));
	loading->has_snapshot = true;
	return snapshot_read(input, loading->draft.wanted, loading->dataset, err);
}

static int merge(struct loading *loading, struct error *err)
{
	struct draft *draft = &loading->draft;
	struct dataset *dataset = loading->dataset;

	fabric_reindex(dataset->fabric);
	if (!loading->has_text)
		return 0;
	if (dataset->fabric->dialect != DIALECT_IB)
		return error_set(err,
				 "%s: an InfiniBand file cannot be added to an Omni-Path snapshot",
				 draft->at.file);
	if (draft_settle_sightings(draft, dataset->fabric, err) ||
	    draft_settle_tables(draft, dataset->fabric, err) || draft_build(draft, dataset, err) ||
	    draft_build_tables(draft, dataset, err))
		return -1;
	if (!dataset->fabric->node_count)
		return error_at(draft->at, err, "the file ends before its first node");
	if (draft->cut_short & DATA_LINKS) {
		VERBOSE(SUBSYSTEM_FORMAT, LEVEL_WARN,
			"%s lists only a part of the fabric: counts, routes and findings are of that part",
			draft->at.file);
		text_copy(dataset->status.problem, sizeof(dataset->status.problem),
			  "the file lists only a part of the fabric");
	}
	return 0;
}

static void begin(struct loading *loading, unsigned wanted, struct dataset *dataset)
{
	*loading = (struct loading){ .dataset = dataset, .draft.wanted = wanted };
	dataset_init(dataset, DIALECT_IB);
}

static int end(struct loading *loading, int status, struct error *err)
{
	if (!status)
		status = merge(loading, err);
	draft_free(&loading->draft);
	if (status)
		dataset_free(loading->dataset);
	return status;
}

static void name_source(struct source_status *status, const char *path, size_t count)
{
	const char *slash = strrchr(path, '/');
	const char *name = !strcmp(path, "-") ? "standard input" : slash ? slash + 1 : path;

	if (count > 1)
		snprintf(status->name, sizeof(status->name), "%.96s and %zu more", name, count - 1);
	else
		text_copy(status->name, sizeof(status->name), name);
}

int format_load(const char *const *paths, size_t count, unsigned wanted, struct dataset *dataset,
		struct error *err)
{
	struct loading loading;
	int status = 0;

	begin(&loading, wanted, dataset);
	loading.draft.file_count = count;
	for (size_t i = 0; i < count && !status; i++) {
		struct input *input = input_open(paths[i], err);

		status = input ? read_input(&loading, input, err) : -1;
		if (input)
			input_close(input);
	}
	if (count)
		name_source(&dataset->status, paths[0], count);
	return end(&loading, status, err);
}

int format_read(struct input *input, unsigned wanted, struct dataset *dataset, struct error *err)
{
	struct loading loading;
	int status;

	begin(&loading, wanted, dataset);
	status = read_input(&loading, input, err);
	name_source(&dataset->status, input_name(input), 1);
	return end(&loading, status, err);
}
