// The generated parts of the manual. Each function appends the rest of its page.
#ifndef DOCS_TABLES_H
#define DOCS_TABLES_H

#include "support/bytes.h"

void write_compatibility_table(Buffer *page);
void write_level_tables(Buffer *page);

#endif
