/* What only the fabric manager knows: virtual fabrics, quarantined nodes and the link-down log. */
#include <stdlib.h>
#include <string.h>

#include "fabscope/model/sa_records.h"
#include "reads.h"

static bool got_table(struct job *job, const struct ask *ask, struct bytes payload)
{
	struct sa_table table = job_sa_table(job, payload, ask->size);
	uint8_t *records = xcalloc(table.count, ask->size);

	for (size_t i = 0; i < table.count; i++)
		memcpy(records + i * ask->size, table.records + i * table.stride, ask->size);
	fabric_set_record(job->fabric, ask->tag, records, table.count * ask->size);
	free(records);
	return true;
}

void opa_fetch_sa_table(struct job *job)
{
	bool quarantine = job->data == DATA_QUARANTINE;

	job_ask(job, &(struct ask){
			     .channel = CHANNEL_SA,
			     .method = MAD_GET_TABLE,
			     .attribute = quarantine ? OPA_SA_QUARANTINED : OPA_SA_VIRTUAL_FABRIC,
			     .size = quarantine ? QUARANTINE_SIZE : VFINFO_SIZE,
			     .tag = quarantine ? FABRIC_QUARANTINED : FABRIC_VIRTUAL_FABRICS,
			     .on_reply = got_table,
		     });
}

static bool got_port_records(struct job *job, const struct ask *ask, struct bytes payload)
{
	struct sa_table table = job_sa_table(job, payload, OPA_PORT_RECORD_SIZE);

	for (size_t i = 0; i < table.count; i++) {
		const uint8_t *record = table.records + i * table.stride;
		struct bytes log = { record + OPA_PORT_RECORD_LOG, OPA_DOWN_LOG_SIZE };
		port_id port = job_port(job, (unsigned)bits_get(record, OPA_RECORD_PORT));
		struct opa_link_down downs[OPA_DOWN_LOG_ENTRIES];

		if (port != NO_PORT && bits_get(record, OPA_RECORD_LID) == ask->tag)
			fabric_set_port_record(job->fabric, port, PORT_DOWN_LOG,
					       opa_down_log_read(log, downs) ? log.data : NULL,
					       log.size);
	}
	return true;
}

/* Node by node: the whole table of a full subnet would be one reply of 100 MB. */
void opa_fetch_down_log(struct job *job)
{
	FOR_EACH_PORT_OF(job_node(job), id) {
		uint32_t lid = fabric_port(job->fabric, id)->lid;
		uint8_t wanted[OPA_PORT_RECORD_SIZE] = { 0 };

		if (!lid)
			continue;
		bits_set(wanted, OPA_RECORD_LID, lid);
		job_ask(job, &(struct ask){ .channel = CHANNEL_SA,
					    .method = MAD_GET_TABLE,
					    .attribute = OPA_SA_PORT_INFO,
					    .components = OPA_RECORD_BY_LID,
					    .payload = wanted,
					    .size = sizeof(wanted),
					    .tag = lid,
					    .on_reply = got_port_records });
	}
}
