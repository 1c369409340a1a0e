/* A cable's module in opareport's layouts. */
#include "fabscope/model/module_words.h"
#include "pieces.h"

static void print_first_line(struct out *out, unsigned indent, const struct module_words *module)
{
	out_spaces(out, indent);
	out_str(out, module->type);
	out_char(out, ',');
	out_spaces(out, 24 - strlen(module->type));
	out_printf(out, "%-4.4s", module->length);
	print_padded(out, module->vendor, 18);
	out_str(out, "P/N ");
	if (*module->part) {
		print_padded(out, module->part, 18);
		out_str(out, "Rev ");
		print_padded(out, module->revision, *module->revision ? 2 : 0);
	}
	out_char(out, '\n');
}

static void print_more_lines(struct out *out, unsigned indent, const struct module_words *module)
{
	out_spaces(out, indent);
	print_padded(out, module->power, 36);
	out_str(out, "S/N ");
	if (*module->serial) {
		print_padded(out, module->serial, 17);
		out_str(out, "Mfg ");
		out_text(out, module->date);
	}
	out_char(out, '\n');
	out_spaces(out, indent);
	out_printf(out, "OUI 0x%06X\n", module->oui);
}

static const char *length_name(const struct module_words *module)
{
	return module->double_density ? "CableLength" : "OM4Length";
}

static void print_interpreted(struct printer *printer, unsigned indent,
			      const struct module_words *module)
{
	out_spaces(printer->out, indent);
	out_str(printer->out, "QSFP Interpreted CableInfo:\n");
	indent += 4;
	out_spaces(printer->out, indent);
	out_printf(printer->out, "Identifier: 0x%x\n", module->identifier);
	if (module->double_density)
		print_detail(printer, indent, "PowerMax", module->power);
	print_detail(printer, indent, "Connector", module->connector);
	print_detail(printer, indent, "DeviceTech", module->technology);
	print_detail(printer, indent, length_name(module), module->length);
	print_detail(printer, indent, "VendorName", module->vendor);
	out_spaces(printer->out, indent);
	out_printf(printer->out, "VendorOUI: 0x%06x\n", module->oui);
	print_detail(printer, indent, "VendorPN", module->part);
	print_detail(printer, indent, "VendorRev", module->revision);
	/* opareport repeats the revision here, and scripts compare its lines. */
	if (!module->double_density)
		print_detail(printer, indent, "PowerClass", module->revision);
	print_detail(printer, indent, "VendorSN", module->serial);
	print_detail(printer, indent, "DateCode", module->date);
}

void print_module(struct printer *printer, unsigned indent, port_id port, enum module_form form)
{
	struct module_words module;

	if (!module_words_of_port(printer_fabric(printer), port, &module) || !module.in_cage)
		return;
	if (form == MODULE_FULL) {
		print_interpreted(printer, indent, &module);
		return;
	}
	print_first_line(printer->out, indent, &module);
	if (form == MODULE_BRIEF)
		print_more_lines(printer->out, indent, &module);
}

void put_module(struct printer *printer, port_id port, enum module_form form)
{
	struct tree *tree = printer->tree;
	bool full = form == MODULE_FULL, oui_early;
	struct module_words module;

	if (!module_words_of_port(printer_fabric(printer), port, &module) || !module.in_cage)
		return;
	oui_early = full && module.double_density;
	tree_open(tree, "CableInfo");
	if (full) {
		tree_hex(tree, "Identifier", module.identifier, 1);
		if (module.double_density)
			tree_text(tree, "PowerMax", module.power);
		tree_text(tree, "Connector", module.connector);
		tree_text(tree, "DeviceTech", module.technology);
	} else {
		tree_text(tree, "DeviceTechShort", module.type);
	}
	tree_text(tree, length_name(&module), module.length);
	tree_text(tree, "Length", module.length);
	tree_text(tree, "VendorName", module.vendor);
	if (oui_early)
		tree_hex(tree, "VendorOUI", module.oui, 1);
	tree_text(tree, "VendorPN", module.part);
	tree_text(tree, "VendorRev", module.revision);
	if (full != module.double_density)
		tree_text(tree, full ? "PowerClass" : "PowerMax", module.power);
	tree_text(tree, "VendorSN", module.serial);
	tree_text(tree, "DateCode", module.date);
	if (!oui_early)
		tree_hex(tree, "VendorOUI", module.oui, 1);
	tree_close(tree);
}
