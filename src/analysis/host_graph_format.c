// A graph is a JSON array of objects:
//
//     [{"name": "main", "root": true, "reaches": ["run"]}, {"name": "run", "export": "_run"},
//      {"name": "log", "import": ["env", "log"]}]
#include "analysis/host_graph.h"
#include "json/json.h"

static Names read_names(Reader *reader, Arena *arena) {
    Names names = {0};
    json_expect(reader, '[');
    while (json_has_item(reader, ']', names.count)) {
        const Bytes name = json_read_string(reader, arena);
        VECTOR_PUSH(arena, names, name);
    }
    return names;
}

static void read_import(HostNode *node, Reader *reader, Arena *arena) {
    json_skip_space(reader);
    const uint8_t *const start = reader->next;
    const Names parts = read_names(reader, arena);
    if (parts.count != 2) {
        READER_FAIL(reader, start, "\"import\" takes two strings: a module and a name");
    }
    node->is_import = true;
    node->import_module = parts.items[0];
    node->import_name = parts.items[1];
}

static HostNode read_node(Reader *reader, Arena *arena) {
    const uint8_t *const start = reader->next;
    HostNode node = {0};
    bool has_name = false;
    json_expect(reader, '{');
    for (size_t count = 0; json_has_item(reader, '}', count); count++) {
        const Bytes key = json_read_string(reader, arena);
        json_expect(reader, ':');
        if (bytes_is(key, "name")) {
            has_name = true;
            node.name = json_read_string(reader, arena);
        } else if (bytes_is(key, "reaches")) {
            node.reaches = read_names(reader, arena);
        } else if (bytes_is(key, "root")) {
            node.is_root = json_read_boolean(reader);
        } else if (bytes_is(key, "export")) {
            node.is_export = true;
            node.export_name = json_read_string(reader, arena);
        } else if (bytes_is(key, "import")) {
            read_import(&node, reader, arena);
        } else {
            json_skip_value(reader, arena);
        }
    }
    if (!has_name) {
        READER_FAIL(reader, start, "this node has no \"name\"");
    }
    return node;
}

HostGraph host_graph_read(Bytes text, Arena *arena) {
    Reader reader = json_open(text, "graph", arena->failure);
    HostGraph graph = {0};
    json_expect(&reader, '[');
    while (json_has_item(&reader, ']', graph.count)) {
        const HostNode node = read_node(&reader, arena);
        VECTOR_PUSH(arena, graph, node);
    }
    json_close(&reader, "graph");
    return graph;
}
