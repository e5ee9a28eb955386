/* The page holds its data as JSON, a value on each line.  Its scripts parse a line only when a view
   needs it, so that a large profile opens at once.  */
#include "profdb/tool/report/data.h"
#include "profdb/tool/report/report.h"

#include <stdio.h>
#include <string.h>

#define INCLUDE(file) ".incbin \"profdb/tool/report/" file "\"\n"
#define EMBED(name, files)                                                                         \
    __asm__(".pushsection .rodata\n" #name ":\n" files ".byte 0\n.popsection");                    \
    extern const char(name)[] __attribute__((visibility("hidden")))

EMBED(page_body, INCLUDE("page.html"));
EMBED(page_style, INCLUDE("page.css"));
EMBED(page_script,
      INCLUDE("data.js") INCLUDE("elements.js") INCLUDE("table.js") INCLUDE("overview.js")
          INCLUDE("lists.js") INCLUDE("flame.js") INCLUDE("flow-graph.js") INCLUDE("graph-pane.js")
              INCLUDE("source-pane.js") INCLUDE("function.js") INCLUDE("navigation.js"));

/* With no "<" in it, nothing can end the element that holds it.  Frees OBJECT.  */
static void print_line(json_object *object)
{
    const char *text = json_object_to_json_string_ext(object, JSON_C_TO_STRING_NOSLASHESCAPE);
    for (size_t plain; *text; text += plain + (text[plain] != '\0')) {
        fwrite(text, 1, plain = strcspn(text, "<"), stdout);
        fputs(text[plain] ? "\\u003c" : "", stdout);
    }
    putchar('\n');
    json_object_put(object);
}

void print_page(const struct report *report)
{
    printf("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
           "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
           "<title>arcprof</title>\n<style>\n%s</style>\n</head>\n<body>\n%s"
           "<script type=\"text/plain\" id=\"summary\">",
           page_style, page_body);
    print_line(describe_totals(report));
    print_line(describe_functions(report));
    fputs("</script>\n<script type=\"text/plain\" id=\"details\">", stdout);
    print_line(describe_calls(report));
    print_line(describe_remarks(report));
    for (size_t f = 0; f < report->listing.count; f++)
        print_line(describe_function(report, f));
    printf("</script>\n<script>\n%s</script>\n</body>\n</html>\n", page_script);
}
