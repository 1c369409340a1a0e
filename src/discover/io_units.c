/* I/O units, by device management: the unit, then its controllers, then their services. */
#include <string.h>

#include "core.h"
#include "fabscope/mad/device.h"
#include "fabscope/model/io_unit.h"

enum { SLOT_LIMIT = UINT8_MAX, SLOT_SHIFT = 16, LAST_SHIFT = 8 };

struct gathered {
	port_id port;
	bool has_unit;
	struct io_unit unit;
	struct io_controller controllers[SLOT_LIMIT + 1]; /* by slot; `slot` is 0 where none is */
};

static struct gathered *gathered_of(struct job *job)
{
	return job_scratch(job, sizeof(struct gathered));
}

static void ask_device(struct job *job, struct ask ask)
{
	ask.channel = CHANNEL_DEVICE;
	ask.port = gathered_of(job)->port;
	ask.on_refusal = job_accept_refusal;
	job_ask(job, &ask);
}

static void copy_name(char *name, const uint8_t *record, unsigned place)
{
	strncpy(name, (const char *)record + bits_byte(place), bits_width(place) / 8);
}

static bool got_controller(struct job *job, const struct ask *ask, struct bytes payload)
{
	struct io_controller *controller = &gathered_of(job)->controllers[ask->modifier];
	const void *profile = payload.data;

	controller->slot = (uint8_t)ask->modifier;
	controller->guid = bits_get(profile, DEVICE_PROFILE_GUID);
	controller->vendor_id = bits_get(profile, DEVICE_PROFILE_VENDOR_ID);
	controller->device_id = bits_get(profile, DEVICE_PROFILE_DEVICE_ID);
	controller->device_version = bits_get(profile, DEVICE_PROFILE_DEVICE_VERSION);
	controller->subsystem_vendor_id = bits_get(profile, DEVICE_PROFILE_SUBSYSTEM_VENDOR_ID);
	controller->subsystem_id = bits_get(profile, DEVICE_PROFILE_SUBSYSTEM_ID);
	controller->io_class = bits_get(profile, DEVICE_PROFILE_CLASS);
	controller->io_subclass = bits_get(profile, DEVICE_PROFILE_SUBCLASS);
	controller->protocol = bits_get(profile, DEVICE_PROFILE_PROTOCOL);
	controller->protocol_version = bits_get(profile, DEVICE_PROFILE_PROTOCOL_VERSION);
	controller->send_depth = bits_get(profile, DEVICE_PROFILE_SEND_DEPTH);
	controller->rdma_read_depth = bits_get(profile, DEVICE_PROFILE_RDMA_READ_DEPTH);
	controller->send_size = bits_get(profile, DEVICE_PROFILE_SEND_SIZE);
	controller->rdma_size = bits_get(profile, DEVICE_PROFILE_RDMA_SIZE);
	controller->capabilities = bits_get(profile, DEVICE_PROFILE_CAPABILITIES);
	controller->service_count = bits_get(profile, DEVICE_PROFILE_SERVICE_COUNT);
	copy_name(controller->name, profile, DEVICE_PROFILE_NAME);
	return true;
}

static bool got_unit(struct job *job, const struct ask *ask, struct bytes payload)
{
	struct gathered *gathered = gathered_of(job);
	struct io_unit *unit = &gathered->unit;

	(void)ask;
	gathered->has_unit = true;
	unit->change_id = bits_get(payload.data, DEVICE_UNIT_CHANGE_ID);
	unit->max_controllers = bits_get(payload.data, DEVICE_UNIT_MAX_CONTROLLERS);
	unit->diag_device_id = bits_get(payload.data, DEVICE_UNIT_DIAG_DEVICE_ID);
	unit->option_rom = bits_get(payload.data, DEVICE_UNIT_OPTION_ROM);
	for (unsigned slot = 1; slot <= unit->max_controllers; slot++)
		if (bits_get(payload.data, device_unit_slot(slot)) == DEVICE_SLOT_FILLED)
			ask_device(job, (struct ask){ .attribute = DEVICE_CONTROLLER_PROFILE,
						      .modifier = slot,
						      .reply_size = DEVICE_PROFILE_SIZE,
						      .on_reply = got_controller });
	return true;
}

/* The tag is the place of the first of them in the node's record. */
static bool got_services(struct job *job, const struct ask *ask, struct bytes payload)
{
	size_t size = fabric_node_record(job->fabric, job->node, NODE_IO_SERVICES).size;
	struct io_service *services =
		fabric_edit_node_record(job->fabric, job->node, NODE_IO_SERVICES, size);
	size_t count = ask->reply_size / DEVICE_SERVICE_SIZE;

	for (size_t i = 0; i < count; i++) {
		const uint8_t *entry = (const uint8_t *)payload.data + i * DEVICE_SERVICE_SIZE;

		services[ask->tag + i].id = bits_get(entry, DEVICE_SERVICE_ID);
		copy_name(services[ask->tag + i].name, entry, DEVICE_SERVICE_NAME);
	}
	return true;
}

static void read_services(struct job *job, const struct io_controller *controller, size_t place)
{
	for (unsigned first = 0; first < controller->service_count;
	     first += DEVICE_SERVICES_A_MAD) {
		unsigned count = MIN(controller->service_count - first, DEVICE_SERVICES_A_MAD);

		ask_device(job, (struct ask){ .attribute = DEVICE_SERVICE_ENTRIES,
					      .modifier = controller->slot << SLOT_SHIFT |
							  (first + count - 1) << LAST_SHIFT | first,
					      .reply_size = count * DEVICE_SERVICE_SIZE,
					      .tag = place + first,
					      .on_reply = got_services });
	}
}

static void store_unit(struct job *job)
{
	struct gathered *gathered = gathered_of(job);
	size_t count = 0, services = 0;

	fabric_set_node_record(job->fabric, job->node, NODE_IO_SERVICES, NULL, 0);
	for (unsigned slot = 1; slot <= SLOT_LIMIT; slot++) {
		const struct io_controller *controller = &gathered->controllers[slot];
		size_t end = services + controller->service_count;

		if (!controller->slot)
			continue;

		struct io_service *all = fabric_edit_node_record(
			job->fabric, job->node, NODE_IO_SERVICES, end * sizeof(*all));

		read_services(job, controller, services);
		while (services < end)
			all[services++].slot = (uint8_t)slot;
		memcpy(&gathered->controllers[count++], controller, sizeof(*controller));
	}
	fabric_set_node_record(job->fabric, job->node, NODE_IO_UNIT,
			       gathered->has_unit ? &gathered->unit : NULL, sizeof(gathered->unit));
	fabric_set_node_record(job->fabric, job->node, NODE_IO_CONTROLLERS,
			       count ? gathered->controllers : NULL,
			       count * sizeof(*gathered->controllers));
}

void fetch_io_unit(struct job *job)
{
	FOR_EACH_NUMBER(job, 0, number) {
		port_id port = job_port(job, number);
		const void *info = fabric_port_record(job->fabric, port, PORT_INFO).data;

		if (fabric_end_port(job->fabric, port) != port ||
		    !discovery_of(job)->ops->has_io_unit(info))
			continue;
		gathered_of(job)->port = port;
		ask_device(job, (struct ask){ .attribute = DEVICE_IO_UNIT_INFO,
					      .reply_size = DEVICE_UNIT_SIZE,
					      .on_reply = got_unit });
		job_then(job, store_unit);
		return;
	}
}
