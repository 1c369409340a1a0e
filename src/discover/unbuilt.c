/* Stands in for the Omni-Path dialect. */
#include "dialect.h"

__attribute__((weak)) const struct dialect_ops opa_dialect;
