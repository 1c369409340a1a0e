/* RFC 4391, section 4, has the mapping of IP groups to MGIDs. */
#include "mgid.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

#include "fabscope/base/alloc.h"

enum { IPV4 = 0x401b, IPV6 = 0x601b, ASSIGNED = 0xa01b, GROUP_AT = 6 };
enum { SIGNATURE = BYTES(2, 2), PKEY = BYTES(4, 2), IPV4_GROUP = BYTES(12, 4) };

static const struct {
	unsigned signature;
	uint64_t group;
	const char *name;
} well_known[] = {
	{ IPV4, 0x01, "all hosts" },	{ IPV4, 0x02, "all routers" },
	{ IPV4, 0x16, "IGMP reports" }, { IPV4, 0xfb, "mDNS" },
	{ IPV4, 0xfc, "LLMNR" },	{ IPV6, 0x01, "all nodes" },
	{ IPV6, 0x02, "all routers" },	{ IPV6, 0x16, "MLD reports" },
	{ IPV6, 0xfb, "mDNS" },		{ IPV6, 0x10002, "DHCP servers" },
	{ IPV6, 0x10003, "LLMNR" },
};

static const char *group_name(unsigned signature, uint64_t group)
{
	if (signature == IPV6 && group >> 24 == 0x1ff)
		return "neighbour discovery";
	for (size_t i = 0; i < COUNT_OF(well_known); i++)
		if (well_known[i].signature == signature && well_known[i].group == group)
			return well_known[i].name;
	return NULL;
}

/* An MGID drops an IPv6 group's scope; nearly all are link-local. */
static void write_ip_group(const uint8_t mgid[GID_SIZE], char address[INET6_ADDRSTRLEN])
{
	uint8_t group[GID_SIZE] = { 0xff, 0x02 };

	if (bits_get(mgid, SIGNATURE) == IPV4) {
		bits_set(group, BYTES(0, 4),
			 0xe0000000 | (bits_get(mgid, IPV4_GROUP) & 0x0fffffff));
		inet_ntop(AF_INET, group, address, INET6_ADDRSTRLEN);
	} else {
		memcpy(group + GROUP_AT, mgid + GROUP_AT, GID_SIZE - GROUP_AT);
		inet_ntop(AF_INET6, group, address, INET6_ADDRSTRLEN);
	}
}

char *mgid_meaning(const uint8_t mgid[GID_SIZE], char *buffer, size_t size)
{
	unsigned signature = bits_get(mgid, SIGNATURE), pkey = bits_get(mgid, PKEY);
	const char *name = group_name(signature, bits_get(mgid, MCMEMBER_MGID_LOW));
	char address[INET6_ADDRSTRLEN];

	write_ip_group(mgid, address);
	if (!mgid[0])
		snprintf(buffer, size, "the log does not name the group");
	else if (signature == IPV4 && bits_get(mgid, IPV4_GROUP) == UINT32_MAX)
		snprintf(buffer, size, "IPoIB broadcast, P_Key 0x%04x", pkey);
	else if (signature == IPV4 || signature == IPV6)
		snprintf(buffer, size, "IPoIB %s %s%s%s%s, P_Key 0x%04x",
			 signature == IPV4 ? "IPv4" : "IPv6", address, name ? " (" : "",
			 name ? name : "", name ? ")" : "", pkey);
	else
		snprintf(buffer, size, "an application's group%s",
			 signature == ASSIGNED ? ", numbered by the SA" : "");
	return buffer;
}
