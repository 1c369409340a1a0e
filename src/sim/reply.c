/* What every agent's replies have in common. */
#include <string.h>

#include "core.h"

uint8_t *sim_reply_resize(struct sim_reply *reply, size_t size)
{
	reply->mad = xreallocarray(reply->mad, size, 1);
	if (size > reply->size)
		memset(reply->mad + reply->size, 0, size - reply->size);
	reply->size = size;
	return reply->mad;
}

uint8_t *sim_reply_start(const struct sim_request *request, struct sim_reply *reply, size_t size)
{
	uint8_t *mad = sim_reply_resize(reply, size);
	uint64_t method = bits_get(request->mad, MAD_METHOD);

	memcpy(mad, request->mad, MIN(request->size, size));
	bits_set(mad, MAD_METHOD, (method == MAD_SET ? MAD_GET : method) | MAD_RESPONSE);
	sim_reply_status(reply, 0);
	return mad;
}

void sim_reply_status(struct sim_reply *reply, unsigned status)
{
	bits_set(reply->mad, MAD_STATUS, status);
	if (bits_get(reply->mad, MAD_CLASS) == MAD_CLASS_DIRECTED)
		bits_set(reply->mad, SMP_RETURNING, 1);
}

bool sim_copy_part(uint8_t *out, struct bytes record, size_t offset, size_t size)
{
	if (!record.data || offset + size > record.size)
		return false;
	memcpy(out, (const uint8_t *)record.data + offset, size);
	return true;
}

void sim_class_port_info(uint8_t *info, const uint8_t *mad, uint32_t capabilities)
{
	enum { QUARTER_SECOND = 16 };

	bits_set(info, CLASS_INFO_BASE_VERSION, bits_get(mad, MAD_BASE_VERSION));
	bits_set(info, CLASS_INFO_CLASS_VERSION, bits_get(mad, MAD_CLASS_VERSION));
	bits_set(info, CLASS_INFO_CAPABILITIES, capabilities);
	bits_set(info, CLASS_INFO_CAPABILITIES2, capabilities >> 16);
	bits_set(info, CLASS_INFO_RESPONSE_TIME, QUARTER_SECOND);
}

void sim_sa_table_start(struct sim_reply *reply, size_t record_size)
{
	enum { RMPP_DATA = 1 };
	uint8_t *mad = sim_reply_resize(reply, SA_DATA);

	bits_set(mad, RMPP_VERSION, 1);
	bits_set(mad, RMPP_TYPE, RMPP_DATA);
	bits_set(mad, RMPP_ACTIVE, 1);
	bits_set(mad, RMPP_FIRST, 1);
	bits_set(mad, RMPP_LAST, 1);
	bits_set(mad, RMPP_SEGMENT, 1);
	bits_set(mad, RMPP_PAYLOAD_LENGTH, SA_DATA - bits_byte(SA_SM_KEY));
	bits_set(mad, SA_SM_KEY, 0);
	bits_set(mad, SA_RECORD_WORDS, (record_size + 7) / 8);
}

uint8_t *sim_sa_table_add(struct sim_reply *reply)
{
	size_t start = reply->size;
	uint8_t *mad = sim_reply_resize(reply, start + 8 * bits_get(reply->mad, SA_RECORD_WORDS));

	bits_set(mad, RMPP_PAYLOAD_LENGTH, reply->size - bits_byte(SA_SM_KEY));
	return mad + start;
}
