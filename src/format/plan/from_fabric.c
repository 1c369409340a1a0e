/* A saved fabric as the plan: "it should be as it was when it worked". */
#include "fabscope/format/load.h"
#include "fabscope/model/made_up_guid.h"
#include "readers.h"

static struct plan_port planned_port(struct plan *plan, const struct fabric *fabric, port_id id)
{
	const struct node *node = fabric_node_of(fabric, id);

	return (struct plan_port){ .node_guid = guid_is_made_up(node->guid) ? 0 : node->guid,
				   .name = plan_text(plan, node->description),
				   .has_number = true,
				   .number = fabric_port(fabric, id)->number,
				   .type = node->type };
}

static void add_link(struct plan *plan, const struct fabric *fabric, port_id id)
{
	const struct port *port = fabric_port(fabric, id);
	uint64_t system = fabric_node_of(fabric, id)->system_guid;

	LIST_ADD(&plan->links,
		 (struct plan_link){
			 .ends = { planned_port(plan, fabric, id),
				   planned_port(plan, fabric, port->peer) },
			 .end_count = 2,
			 .rate = port->rate,
			 .internal = system &&
				     system == fabric_node_of(fabric, port->peer)->system_guid });
}

int plan_read_fabric(struct input *input, struct plan *plan, struct error *err)
{
	struct dataset dataset;
	const struct fabric *fabric;
	const struct manager *managers;
	size_t count;

	if (format_read(input, DATA_PORT_INFO | DATA_MANAGERS, &dataset, err))
		return -1;
	fabric = dataset.fabric;
	FOR_EACH_PORT(fabric, id)
		if (fabric_leads_link(fabric, id))
			add_link(plan, fabric, id);
	FOR_EACH_NODE(fabric, id) {
		struct plan_port node =
			planned_port(plan, fabric, fabric_node(fabric, id)->first_port);

		LIST_ADD(&plan->nodes, (struct plan_node){ .guid = node.node_guid,
							   .name = node.name,
							   .type = node.type });
	}
	managers = fabric_managers(fabric, &count);
	for (size_t i = 0; i < count; i++)
		if (managers[i].port != NO_PORT)
			LIST_ADD(&plan->managers, planned_port(plan, fabric, managers[i].port));
	dataset_free(&dataset);
	return 0;
}
