/* The device management agent of a node that has an I/O unit. */
#include <string.h>

#include "core.h"
#include "fabscope/mad/device.h"
#include "fabscope/model/io_unit.h"

static void write_unit(const struct fabric *fabric, node_id node, uint8_t *data)
{
	const struct io_unit *unit = fabric_io_unit(fabric, node);

	bits_set(data, DEVICE_UNIT_CHANGE_ID, unit->change_id);
	bits_set(data, DEVICE_UNIT_MAX_CONTROLLERS, unit->max_controllers);
	bits_set(data, DEVICE_UNIT_DIAG_DEVICE_ID, unit->diag_device_id);
	bits_set(data, DEVICE_UNIT_OPTION_ROM, unit->option_rom);
	for (unsigned slot = 1; slot <= UINT8_MAX; slot++) {
		if (fabric_io_controller(fabric, node, slot))
			bits_set(data, device_unit_slot(slot), DEVICE_SLOT_FILLED);
		else if (slot > unit->max_controllers)
			bits_set(data, device_unit_slot(slot), DEVICE_SLOT_ABSENT);
	}
}

static unsigned write_profile(const struct io_controller *controller, uint8_t *data)
{
	if (!controller)
		return DEVICE_STATUS_NO_CONTROLLER;
	bits_set(data, DEVICE_PROFILE_GUID, controller->guid);
	bits_set(data, DEVICE_PROFILE_VENDOR_ID, controller->vendor_id);
	bits_set(data, DEVICE_PROFILE_DEVICE_ID, controller->device_id);
	bits_set(data, DEVICE_PROFILE_DEVICE_VERSION, controller->device_version);
	bits_set(data, DEVICE_PROFILE_SUBSYSTEM_VENDOR_ID, controller->subsystem_vendor_id);
	bits_set(data, DEVICE_PROFILE_SUBSYSTEM_ID, controller->subsystem_id);
	bits_set(data, DEVICE_PROFILE_CLASS, controller->io_class);
	bits_set(data, DEVICE_PROFILE_SUBCLASS, controller->io_subclass);
	bits_set(data, DEVICE_PROFILE_PROTOCOL, controller->protocol);
	bits_set(data, DEVICE_PROFILE_PROTOCOL_VERSION, controller->protocol_version);
	bits_set(data, DEVICE_PROFILE_SEND_DEPTH, controller->send_depth);
	bits_set(data, DEVICE_PROFILE_RDMA_READ_DEPTH, controller->rdma_read_depth);
	bits_set(data, DEVICE_PROFILE_SEND_SIZE, controller->send_size);
	bits_set(data, DEVICE_PROFILE_RDMA_SIZE, controller->rdma_size);
	bits_set(data, DEVICE_PROFILE_CAPABILITIES, controller->capabilities);
	bits_set(data, DEVICE_PROFILE_SERVICE_COUNT, controller->service_count);
	memcpy(data + bits_byte(DEVICE_PROFILE_NAME), controller->name,
	       strnlen(controller->name, IO_CONTROLLER_NAME_SIZE));
	return 0;
}

static unsigned write_services(const struct fabric *fabric, node_id node, uint32_t modifier,
			       uint8_t *data)
{
	unsigned slot = modifier >> 16, last = modifier >> 8 & 0xff, first = modifier & 0xff;
	unsigned number = 0;
	size_t count;
	const struct io_service *services = fabric_io_services(fabric, node, &count);

	if (!fabric_io_controller(fabric, node, slot))
		return DEVICE_STATUS_NO_CONTROLLER;
	if (last - first >= DEVICE_SERVICES_A_MAD)
		return MAD_STATUS_BAD_VALUE;
	for (size_t i = 0; i < count && number <= last; i++) {
		if (services[i].slot != slot || number++ < first)
			continue;
		memcpy(data, services[i].name, strnlen(services[i].name, IO_SERVICE_NAME_SIZE));
		bits_set(data, DEVICE_SERVICE_ID, services[i].id);
		data += DEVICE_SERVICE_SIZE;
	}
	return 0;
}

static unsigned get(const struct fabric *fabric, node_id node, uint8_t *mad)
{
	uint32_t modifier = (uint32_t)bits_get(mad, MAD_MODIFIER);
	uint8_t *data = mad + GMP_IB_DATA;

	memset(data, 0, MAD_IB_SIZE - GMP_IB_DATA);
	switch (bits_get(mad, MAD_ATTRIBUTE)) {
	case ATTRIBUTE_CLASS_PORT_INFO:
		sim_class_port_info(data, mad, 0);
		return 0;
	case DEVICE_IO_UNIT_INFO:
		write_unit(fabric, node, data);
		return 0;
	case DEVICE_CONTROLLER_PROFILE:
		return write_profile(fabric_io_controller(fabric, node, modifier), data);
	case DEVICE_SERVICE_ENTRIES:
		return write_services(fabric, node, modifier, data);
	default:
		return MAD_STATUS_BAD_ATTRIBUTE;
	}
}

bool sim_answer_device(struct sim *sim, const struct sim_request *request, struct sim_reply *reply)
{
	const struct fabric *fabric = sim->truth.fabric;
	node_id node = fabric_port(fabric, request->arrival)->node;

	if (!fabric_io_unit(fabric, node))
		return false;

	uint8_t *mad = sim_reply_start(request, reply, MAD_IB_SIZE);
	bool is_get = bits_get(request->mad, MAD_METHOD) == MAD_GET;

	sim_reply_status(reply, is_get ? get(fabric, node, mad) : MAD_STATUS_BAD_METHOD);
	return true;
}
