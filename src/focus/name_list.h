/*
 * Names, globs and Slurm host lists, with commas between: "leaf0*,n[001-064,100],login1".
 * Case does not matter. Once made, a list may be read from any thread.
 */
#pragma once

#include "fabscope/base/error.h"
#include "fabscope/model/fabric.h"

struct name_list;

struct name_list *name_list_new(void);
void name_list_free(struct name_list *list); /* accepts NULL */
/* Fails with a usage error, and *mistake at the offending byte. */
int name_list_add(struct name_list *list, const char *text, const char **mistake,
		  struct error *err);

/* The elements that have no wildcard or range, in lower case. */
const struct names *name_list_plain(const struct name_list *list);

/*
 * Whether the list holds the node's description, its alias, or the host's name in either. With
 * `digit_classes`, [135] stands for one of those digits, as in a glob, and not for 135.
 */
bool name_list_holds(const struct name_list *list, const struct fabric *fabric, node_id node,
		     bool digit_classes);
bool name_list_holds_name(const struct name_list *list, const char *name, bool is_switch,
			  bool digit_classes);
/* Whether `digit_classes` can make a difference. */
bool name_list_is_ambiguous(const struct name_list *list);
