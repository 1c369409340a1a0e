/* What a cable's module says of itself: QSFP (SFF-8636) and QSFP-DD (CMIS). Any thread. */
#pragma once

#include "fabscope/model/fabric.h"

enum {
	CABLE_PAGE_SIZE = 128, /* of PORT_CABLE_IDENTITY and of PORT_CABLE_MONITORS */
	CABLE_LANES = 4,
};

enum cable_kind {
	CABLE_UNKNOWN,
	CABLE_PASSIVE_COPPER,
	CABLE_ACTIVE_COPPER,
	CABLE_ACTIVE_OPTICAL,
	CABLE_TRANSCEIVER, /* optics with a fibre that unplugs: the length is its reach */
};

/* Text is outside text, without its padding. */
struct cable {
	enum cable_kind kind;
	bool double_density; /* QSFP-DD */
	bool certified;	     /* for Omni-Path */
	uint8_t identifier, connector;
	uint8_t technology; /* 0 to 15; from 10 on, copper */
	uint32_t oui;
	double meters; /* 0 if it does not say */
	char vendor[17], part[17], revision[3], serial[17];
	char date[11]; /* 2024-01-02, or "" */
	char lot[3];
};

/* A module need not measure anything, and passive copper does not. */
struct cable_monitors {
	bool has_temperature, has_supply, has_rx_power, has_tx_power;
	double celsius, volts;
	double rx_milliwatts[CABLE_LANES], tx_milliwatts[CABLE_LANES];
};

/* Each is false, with its result zero, if the port has no such record or it is blank. */
bool cable_of_port(const struct fabric *fabric, port_id port, struct cable *cable);
bool cable_monitors_of_port(const struct fabric *fabric, port_id port,
			    struct cable_monitors *monitors);

/*
 * Where the module of this identity page keeps its monitors; false if it has none. The range leaves
 * out the alarm flags, which reading would clear.
 */
bool cable_monitor_range(const void *identity, unsigned *address, unsigned *size);
const char *cable_kind_name(enum cable_kind kind); /* "passive copper"; "" if unknown */
/* Optical power in dBm, and never below the -40 that a module can measure. */
double cable_dbm(double milliwatts);

/* For the simulator: the pages of a QSFP module that decode to these. */
void cable_encode(const struct cable *cable, uint8_t identity[CABLE_PAGE_SIZE]);
void cable_monitors_encode(const struct cable_monitors *monitors, uint8_t page[CABLE_PAGE_SIZE]);
