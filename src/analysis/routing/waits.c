#include "waits.h"

#include <stdlib.h>

#define NO_VERTEX UINT32_MAX

struct vertex {
	struct channel channel;
	uint32_t cursor;	      /* for waits_next() */
	uint32_t found, reaches;      /* Tarjan's index, from 1, and low link */
	uint32_t tangle;	      /* the root of its strong component, once that is closed */
	uint32_t parent;	      /* in the search under way */
	bool after_loop, before_loop; /* a loop leads to it; it leads to a loop */
};

struct search {
	const struct waits *waits;
	LIST(struct vertex) vertices;
	uint32_t *numbers[LANE_LIMIT]; /* by lane, then port */
	LIST(uint32_t) open;	       /* Tarjan's stack */
	LIST(uint32_t) closed;	       /* each after all that it leads to, outside its tangle */
	uint32_t found;
};

bool waits_next(const struct waits *waits, struct channel held, uint32_t *cursor,
		struct channel *wanted)
{
	size_t row = (size_t)held.out * waits->stride;
	uint32_t exit = *cursor % waits->stride;

	for (uint32_t vl = *cursor / waits->stride; vl < LANE_LIMIT && waits->lanes >> vl;
	     vl++, exit = 0) {
		const struct bitset *arcs = &waits->arcs[held.vl][vl];

		for (; arcs->words && exit < waits->stride; exit++) {
			port_id in;

			if (!bitset_has(arcs, row + exit))
				continue;
			in = fabric_port(waits->fabric, held.out)->peer;
			*wanted = (struct channel){
				fabric_node_of(waits->fabric, in)->first_port + exit, vl
			};
			*cursor = vl * waits->stride + exit + 1;
			return true;
		}
	}
	return false;
}

void waits_free(struct waits *waits)
{
	for (unsigned held = 0; held < LANE_LIMIT; held++) {
		free(waits->first_uses[held]);
		for (unsigned wanted = 0; wanted < LANE_LIMIT; wanted++)
			free(waits->arcs[held][wanted].words);
	}
}

static uint32_t next_vertex(const struct search *search, uint32_t from, uint32_t *cursor)
{
	struct channel wanted;

	if (!waits_next(search->waits, search->vertices.items[from].channel, cursor, &wanted))
		return NO_VERTEX;
	return search->numbers[wanted.vl][wanted.out];
}

static uint64_t first_use(const struct waits *waits, struct channel channel)
{
	return waits->first_uses[channel.vl][channel.out];
}

static void number_vertices(struct search *search)
{
	const struct waits *waits = search->waits;

	for (unsigned vl = 0; vl < LANE_LIMIT; vl++) {
		if (!waits->first_uses[vl])
			continue;
		search->numbers[vl] = xcalloc(waits->fabric->port_count, sizeof(uint32_t));
		FOR_EACH_PORT(waits->fabric, id) {
			if (!waits->first_uses[vl][id])
				continue;
			search->numbers[vl][id] = search->vertices.count;
			LIST_ADD(&search->vertices,
				 (struct vertex){ .channel = { id, vl }, .tangle = NO_VERTEX });
		}
	}
}

static void open_vertex(struct search *search, uint32_t number, uint32_t parent)
{
	struct vertex *vertex = &search->vertices.items[number];

	vertex->found = vertex->reaches = ++search->found;
	vertex->parent = parent;
	LIST_ADD(&search->open, number);
}

static void close_tangle(struct search *search, uint32_t root)
{
	struct vertex *vertices = search->vertices.items;
	bool loops = search->open.items[search->open.count - 1] != root;
	uint32_t member;

	do {
		member = search->open.items[--search->open.count];
		vertices[member].tangle = root;
		vertices[member].after_loop = loops;
		vertices[member].before_loop |= loops;
		LIST_ADD(&search->closed, member);
	} while (member != root);
}

/* Tarjan's strong components, without recursion. */
static void find_tangles(struct search *search, uint32_t at)
{
	struct vertex *vertices = search->vertices.items;

	open_vertex(search, at, NO_VERTEX);
	while (at != NO_VERTEX) {
		struct vertex *vertex = &vertices[at];
		uint32_t next = next_vertex(search, at, &vertex->cursor);

		if (next != NO_VERTEX && !vertices[next].found) {
			open_vertex(search, next, at);
			at = next;
			continue;
		}
		if (next == NO_VERTEX) {
			if (vertex->reaches == vertex->found)
				close_tangle(search, at);
			next = at;
			at = vertex->parent;
			if (at == NO_VERTEX)
				break;
			vertex = &vertices[at];
		}
		if (vertices[next].tangle == NO_VERTEX)
			vertex->reaches = MIN(vertex->reaches, vertices[next].reaches);
		vertex->before_loop |= vertices[next].before_loop;
	}
}

static void measure_core(struct search *search, struct credit_check *check)
{
	struct vertex *vertices = search->vertices.items;

	for (size_t i = search->closed.count; i-- > 0;) {
		uint32_t at = search->closed.items[i], cursor = 0, next;

		if (!vertices[at].after_loop || !vertices[at].before_loop)
			continue;
		check->core_channels++;
		while ((next = next_vertex(search, at, &cursor)) != NO_VERTEX) {
			vertices[next].after_loop = true;
			check->core_arcs += vertices[next].before_loop;
		}
	}
}

/* Searches the whole tangle breadth first, so the first way back to `start` is a shortest. */
static struct credit_loop trace_loop(struct search *search, uint32_t start)
{
	struct vertex *vertices = search->vertices.items;
	struct credit_loop loop = { 0 };
	LIST(uint32_t) queue = { 0 };
	uint32_t last = NO_VERTEX;

	LIST_ADD(&queue, start);
	for (size_t i = 0; i < queue.count; i++) {
		uint32_t at = queue.items[i], cursor = 0, next;

		while ((next = next_vertex(search, at, &cursor)) != NO_VERTEX) {
			if (vertices[next].tangle != vertices[start].tangle)
				continue;
			loop.tangled_arcs++;
			if (next == start && last == NO_VERTEX)
				last = at;
			if (next == start || vertices[next].parent != NO_VERTEX)
				continue;
			vertices[next].parent = at;
			LIST_ADD(&queue, next);
		}
	}
	loop.tangled = queue.count;
	queue.count = 0;
	for (uint32_t at = last; at != NO_VERTEX; at = vertices[at].parent)
		LIST_ADD(&queue, at);
	while (queue.count--)
		LIST_ADD(&loop.channels, vertices[queue.items[queue.count]].channel);
	free(queue.items);
	return loop;
}

static int compare_loops(const void *a, const void *b, void *waits)
{
	const struct credit_loop *one = a, *other = b;

	return COMPARE(first_use(waits, one->channels.items[0]),
		       first_use(waits, other->channels.items[0]));
}

static void trace_loops(struct search *search, struct credit_check *check)
{
	struct vertex *vertices = search->vertices.items;
	const uint32_t *closed = search->closed.items;

	for (size_t i = 0; i < search->vertices.count; i++)
		vertices[i].parent = NO_VERTEX;
	for (size_t first = 0, end; first < search->closed.count; first = end) {
		uint32_t start = closed[first];

		for (end = first + 1; end < search->closed.count &&
				      vertices[closed[end]].tangle == vertices[start].tangle;
		     end++)
			if (first_use(search->waits, vertices[closed[end]].channel) <
			    first_use(search->waits, vertices[start].channel))
				start = closed[end];
		if (end - first > 1)
			LIST_ADD(&check->loops, trace_loop(search, start));
	}
	sort_items(check->loops.items, check->loops.count, sizeof(struct credit_loop),
		   compare_loops, (void *)search->waits);
}

void waits_find_loops(const struct waits *waits, struct credit_check *check)
{
	struct search search = { .waits = waits };

	number_vertices(&search);
	for (uint32_t at = 0; at < search.vertices.count; at++)
		if (!search.vertices.items[at].found)
			find_tangles(&search, at);
	measure_core(&search, check);
	trace_loops(&search, check);
	for (unsigned vl = 0; vl < LANE_LIMIT; vl++)
		free(search.numbers[vl]);
	free(search.vertices.items);
	free(search.open.items);
	free(search.closed.items);
}
