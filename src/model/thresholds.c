#include "fabscope/model/thresholds.h"

struct thresholds thresholds_default(enum dialect dialect)
{
	/*
	 * Totals may be months old and every reboot downs a link, so InfiniBand's limits leave
	 * room for that. Growth is judged apart from them.
	 */
	static const struct thresholds defaults[] = {
		[DIALECT_IB] = { .limits = { [COUNTER_SYMBOL_ERRORS] = 100,
					     [COUNTER_LINK_RECOVERIES] = 10,
					     [COUNTER_LINK_DOWNS] = 10,
					     [COUNTER_RCV_ERRORS] = 10,
					     [COUNTER_LOCAL_INTEGRITY] = 3,
					     [COUNTER_BUFFER_OVERRUNS] = 3,
					     [COUNTER_FEC_UNCORRECTABLE] = 100,
					     [COUNTER_XMIT_CONSTRAINT] = 100,
					     [COUNTER_RCV_CONSTRAINT] = 100,
					     [COUNTER_XMIT_DISCARDS] = 1000 } },
		[DIALECT_OPA] = { .limits = { [COUNTER_UNCORRECTABLE] = 1,
					      [COUNTER_LINK_DOWNS] = 3,
					      [COUNTER_RCV_ERRORS] = 1,
					      [COUNTER_BUFFER_OVERRUNS] = 1,
					      [COUNTER_FM_CONFIG_ERRORS] = 1,
					      [COUNTER_XMIT_CONSTRAINT] = 10,
					      [COUNTER_RCV_CONSTRAINT] = 10 },
				  .link_quality = 4 },
	};

	return defaults[dialect];
}
