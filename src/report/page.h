// The page of a report, on either side of its data. embed.cmake makes these from the folder `page`.
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

#include <stddef.h>
#include <stdint.h>

extern const uint8_t report_page_opening[];
extern const size_t report_page_opening_size;
extern const uint8_t report_page_closing[];
extern const size_t report_page_closing_size;

#endif
