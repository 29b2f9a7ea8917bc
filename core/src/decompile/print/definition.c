// Prints what has a code object of its own: def, class, lambda, and comprehensions that are
// functions.
#include "decompile/print/printer.h"

static const Node *part_of(Printer *printer, const Node *function, FunctionPart part) {
  for (uint32_t i = 0; function && i < function->kids.count; i++)
    if (kid(function, i)->part == part)
      return spread_constant(printer, kid(kid(function, i), 0));
  return NULL;
}

static const char *name_of_code(const Node *function) {
  return object_text(function->object->code->header.name);
}

// ---- Signatures ----

// The parts of a function belong to the code around it.
typedef struct {
  const Node *defaults, *keyword_defaults;
  const Node *annotations; // names and values in turn, or from 3.14 a dict
  Owner *annotator;        // whose tree the annotations are of
  uint32_t printed;        // of all three
} Signature;

static const Node *find_named(const Node *list, const char *name) {
  bool has_pairs = node_is(list, NODE_DICT);
  for (uint32_t i = 0; list && i < list->kids.count; i += has_pairs ? 1 : 2) {
    const Node *key = has_pairs ? kid(kid(list, i), 0) : kid(list, i);
    if (node_is_constant(key, OBJECT_STRING) && object_is_text(key->object, name))
      return has_pairs ? kid(kid(list, i), 1) : kid(list, i + 1);
  }
  return NULL;
}

static bool print_annotation_of(Printer *printer, Signature *signature, const char *name,
                                const char *before) {
  const Node *annotation = find_named(signature->annotations, name);
  Owner *owner = printer->owner;
  if (!annotation)
    return false;
  put(printer, before);
  printer->owner = signature->annotator;
  print_annotation_value(printer, annotation);
  printer->owner = owner;
  signature->printed++;
  return true;
}

static void print_parameter(Printer *printer, Signature *signature, uint32_t slot,
                            const Node *initial) {
  Owner *owner = printer->owner;
  print_variable(printer, slot);
  bool is_annotated =
      print_annotation_of(printer, signature, code_variable_name(owner->body->code, slot), ": ");
  if (!initial)
    return;
  put(printer, is_annotated ? " = " : "=");
  printer->owner = owner->outer;
  print_expression(printer, initial, LEVEL_TEST);
  printer->owner = owner;
  signature->printed++;
}

static void print_parameters(Printer *printer, Signature *signature) {
  const Code *code = printer->owner->body->code;
  const CodeHeader *header = &code->header;
  uint32_t defaults =
      node_is(signature->defaults, NODE_TUPLE) ? signature->defaults->kids.count : 0;
  uint32_t starred = header->argument_count + header->keyword_only_count;
  const char *comma = "";
  for (uint32_t slot = 0; slot < header->argument_count && printer_ok(printer);
       slot++, comma = ", ") {
    put(printer, comma);
    print_parameter(printer, signature, slot,
                    defaults ? kid(signature->defaults, slot + defaults - header->argument_count)
                             : NULL);
    put(printer, slot + 1 == header->positional_only_count ? ", /" : "");
  }
  if (header->flags & CO_VARARGS || header->keyword_only_count) {
    put_format(&printer->text, "%s*", comma);
    comma = ", ";
  }
  if (header->flags & CO_VARARGS)
    print_parameter(printer, signature, starred++, NULL);
  for (uint32_t slot = header->argument_count;
       slot < header->argument_count + header->keyword_only_count; slot++) {
    put(printer, comma);
    print_parameter(printer, signature, slot,
                    find_named(signature->keyword_defaults, code_variable_name(code, slot)));
  }
  if (header->flags & CO_VARKEYWORDS) {
    put_format(&printer->text, "%s**", comma);
    print_parameter(printer, signature, starred, NULL);
  }
}

static uint32_t item_count(const Node *list, uint32_t kids_each) {
  if (!list)
    return 0;
  return list->kind == NODE_DICT || list->kind == NODE_TUPLE ? list->kids.count / kids_each : 1;
}

static void check_all_printed(Printer *printer, const Signature *signature) {
  uint32_t annotations =
      item_count(signature->annotations, node_is(signature->annotations, NODE_TUPLE) ? 2 : 1);
  if (signature->printed !=
      item_count(signature->defaults, 1) + item_count(signature->keyword_defaults, 1) + annotations)
    inexact(printer, "defaults or annotations that are made apart from their function");
}

// From 3.14 the annotations are a function that ends by returning a dict.
static Signature signature_of(Printer *printer, const Node *function, Owner *annotator) {
  Signature signature = {part_of(printer, function, PART_DEFAULTS),
                         part_of(printer, function, PART_KEYWORD_DEFAULTS),
                         part_of(printer, function, PART_ANNOTATIONS), printer->owner};
  const Node *annotate = part_of(printer, function, PART_ANNOTATE);
  if (annotate)
    signature.annotations = annotate;
  if (node_is(annotate, NODE_FUNCTION) && owner_enter(printer, annotator, annotate)) {
    const Node *last = annotator->body->statements.last;
    if (node_is(last, NODE_RETURN) && node_is(kid(last, 0), NODE_DICT) &&
        last->previous == annotator->body->statements.first)
      signature.annotations = kid(last, 0);
    signature.annotator = annotator;
    annotator->sees_class = annotator->outer->body->kind == BODY_CLASS;
    owner_leave(printer);
  }
  return signature;
}

// ---- Bodies ----

static bool is_variable_outside(const Owner *owner, const char *name) {
  for (owner = owner->outer; owner; owner = owner->outer)
    if (owner->body->kind == BODY_FUNCTION && body_has_variable(owner->body, name))
      return true;
  return false;
}

static void declare(Printer *printer, const char *keyword, const char *name, bool *is_started) {
  if (!*is_started)
    start_line(printer);
  put(printer, *is_started ? ", " : keyword);
  print_name(printer, name);
  *is_started = true;
}

static bool names_super(const Body *body) {
  for (uint32_t i = 0; i < body->globals.count; i++)
    if (strcmp(body->globals.items[i]->text, "super") == 0)
      return true;
  return false;
}

// A free variable that the text does not mention would not be free. A local that it does not
// assign would not be local, and an annotation makes it so without being evaluated.
static void print_declarations(Printer *printer) {
  const Body *body = printer->owner->body;
  bool is_started = false;
  for (uint32_t i = 0, assigned = 0; i < body->globals.count && body->kind != BODY_MODULE; i++) {
    const char *name = body->globals.items[i]->text;
    bool is_assigned = assigned < body->assigned_globals.count &&
                       strcmp(body->assigned_globals.items[assigned]->text, name) == 0;
    assigned += is_assigned;
    if (is_assigned || body->kind == BODY_CLASS || is_variable_outside(printer->owner, name))
      declare(printer, "global ", name, &is_started);
  }
  is_started = false;
  for (uint32_t slot = 0; slot < body->code->variables.count && !printer->options->is_printed;
       slot++) {
    const char *name = code_variable_name(body->code, slot);
    bool is_implied = body->uses[slot] == USE_MENTIONED ||
                      (!body->uses[slot] && strcmp(name, "__class__") == 0 && names_super(body));
    if (body->code->variables.items[slot].kind & VARIABLE_FREE && !is_implied)
      declare(printer, "nonlocal ", name, &is_started);
  }
  for (uint32_t slot = 0; slot < body->code->variables.count && body->kind == BODY_FUNCTION &&
                          !printer->options->is_printed;
       slot++) {
    if (body->uses[slot] == USE_MENTIONED &&
        !(body->code->variables.items[slot].kind & VARIABLE_FREE)) {
      start_line(printer);
      print_variable(printer, slot);
      put(printer, ": ...");
    }
  }
}

static void print_docstring(Printer *printer) {
  const Code *code = printer->owner->body->code;
  const Object *first = code->constants && code->constants->size ? code->constants->items[0] : NULL;
  bool is_marked = !code->version->marks_argument_kinds || code->header.flags & CO_HAS_DOCSTRING;
  bool is_def =
      printer->owner->body->kind == BODY_FUNCTION && object_text(code->header.name)[0] != '<';
  if (first && first->kind == OBJECT_STRING && is_marked && is_def &&
      !printer->options->is_printed) {
    start_line(printer);
    print_constant(printer, first);
  }
}

static bool assigns_name(const Node *statement, const char *name) {
  return node_is(sole_target(statement), NODE_NAME) &&
         strcmp(sole_target(statement)->text, name) == 0;
}

// What the compiler adds to every class body.
static bool is_implied_in_class(const Node *statement, bool is_leading) {
  const Node *value = kid(statement, 0);
  if (assigns_name(statement, "__module__"))
    return node_is(value, NODE_NAME) && strcmp(value->text, "__name__") == 0;
  if (assigns_name(statement, "__qualname__"))
    return is_leading;
  return assigns_name(statement, "__firstlineno__") ||
         assigns_name(statement, "__static_attributes__") ||
         assigns_name(statement, "__classcell__") || assigns_name(statement, "__classdictcell__");
}

static void print_body(Printer *printer) {
  const Body *body = printer->owner->body;
  uint32_t lines = printer->result->lines.count, blocks = printer->blocks;
  printer->blocks = 0;
  print_docstring(printer);
  print_declarations(printer);
  uint32_t nth = 0;
  for (const Node *statement = body->statements.first; statement && printer_ok(printer);
       statement = statement->next, nth++) {
    bool is_first = lines == printer->result->lines.count;
    if (body->kind == BODY_CLASS && is_implied_in_class(statement, nth == 1))
      continue;
    if (is_first && assigns_name(statement, "__doc__") &&
        node_is_constant(kid(statement, 0), OBJECT_STRING)) {
      start_line(printer);
      print_expression(printer, kid(statement, 0), LEVEL_ATOM);
    } else {
      print_statement(printer, statement);
    }
  }
  if (body->code->header.flags & (CO_GENERATOR | CO_ASYNC_GENERATOR) && !body->yields &&
      !printer->options->is_printed) {
    start_line(printer);
    put(printer, "if False: yield");
  }
  if (lines == printer->result->lines.count) {
    start_line(printer);
    put(printer, "pass");
  }
  printer->blocks = blocks;
}

static void print_indented_body(Printer *printer) {
  put(printer, ":");
  printer->indent++;
  print_body(printer);
  printer->indent--;
}

// The line is started.
static void print_def(Printer *printer, const char *name, Signature *signature) {
  uint32_t flags = printer->owner->body->code->header.flags;
  if (flags & CO_ITERABLE_COROUTINE)
    inexact(printer, "a generator that can be awaited");
  put(printer, flags & (CO_COROUTINE | CO_ASYNC_GENERATOR) ? "async def " : "def ");
  print_name(printer, name);
  put(printer, "(");
  print_parameters(printer, signature);
  put(printer, ")");
  print_annotation_of(printer, signature, "return", " -> ");
  check_all_printed(printer, signature);
  print_indented_body(printer);
}

// ---- def and class ----

// "<lambda>" becomes "_lambda_".
static const char *as_identifier(Printer *printer, const char *name) {
  char *copy = arena_copy(printer->arena, name, strlen(name) + 1, 1);
  if (is_identifier(name) || !copy)
    return name;
  for (char *at = copy; *at; at++)
    if ((*at | 32) < 'a' || (*at | 32) > 'z')
      *at = '_';
  return is_identifier(copy) ? copy : "_function_";
}

static bool is_taken(const Owner *owner, const char *name) {
  enum { MAX_NAMED = 200 };
  for (uint32_t i = 0; i < owner->function_names.count; i++)
    if (i >= MAX_NAMED || strcmp(owner->function_names.items[i], name) == 0)
      return true;
  const Object *names = owner->body->code->names;
  return body_has_variable(owner->body, name) || (names && tuple_has_text(names, name));
}

// A function that is made in passing, as a resume function is, gets a def of its own name.
static const char *name_temporary(Printer *printer, Temporary *temporary, const Node *function) {
  const char *name = as_identifier(printer, name_of_code(function));
  if (!temporary->name && !is_taken(printer->owner, name) &&
      APPEND(printer->arena, printer->owner->function_names, name))
    temporary->name = name;
  if (!temporary->name)
    temporary->name = arena_printf(printer->arena, "%s_%u_", name, ++printer->owner->temporaries);
  return temporary->name ? temporary->name : name;
}

static bool is_definition(const Node *node) {
  return node_is(node, NODE_FUNCTION) && name_of_code(node)[0] != '<';
}

static bool makes_class(const Node *node) {
  return node_is(node, NODE_CALL) && node_is(kid(node, 0), NODE_BUILTIN) &&
         is_definition(kid(node, 1)) && node_is_constant(kid(node, 2), OBJECT_STRING) &&
         object_is_text(kid(node, 2)->object, name_of_code(kid(node, 1)));
}

static void print_class(Printer *printer, const Node *call) {
  Owner owner;
  put(printer, "class ");
  print_name(printer, name_of_code(kid(call, 1)));
  if (call->kids.count > 3) {
    put(printer, "(");
    print_arguments(printer, call, 3);
    put(printer, ")");
  }
  if (!owner_enter(printer, &owner, kid(call, 1))) {
    put(printer, ": ...");
    return;
  }
  if (owner.body->kind != BODY_CLASS)
    inexact(printer, "a class whose body is a function");
  print_indented_body(printer);
  owner_leave(printer);
}

static void print_function(Printer *printer, const Node *function, const char *name) {
  Owner owner, annotator;
  Signature signature = signature_of(printer, function, &annotator);
  if (!owner_enter(printer, &owner, function)) {
    put_format(&printer->text, "def %s(...): ...", as_identifier(printer, name));
    return;
  }
  if (owner.body->kind != BODY_FUNCTION)
    inexact(printer, "a class that is made in another way than by a class statement");
  print_def(printer, name, &signature);
  owner_leave(printer);
}

bool print_definition(Printer *printer, const Node *assignment) {
  const Node *target = sole_target(assignment), *value = kid(assignment, 0), *defined = value;
  while (!makes_class(defined) && node_is(defined, NODE_CALL) && defined->kids.count == 2)
    defined = kid(defined, 1);
  bool is_passing = node_is(target, NODE_TEMPORARY) && node_is(value, NODE_FUNCTION) &&
                    strcmp(name_of_code(value), "<lambda>") != 0;
  if (!is_passing && (!node_is_name(target) || (!makes_class(defined) && !is_definition(defined))))
    return false;
  for (; value != defined; value = kid(value, 1)) {
    start_line(printer);
    mark(printer, value, printer->text.size);
    put(printer, "@");
    print_expression(printer, kid(value, 0), LEVEL_TEST);
  }
  start_line(printer);
  mark(printer, assignment, printer->text.size);
  mark(printer, defined, printer->text.size);
  if (makes_class(defined))
    print_class(printer, defined);
  else if (is_passing)
    print_function(printer, defined, name_temporary(printer, target->temporary, defined));
  else // a private method's name is mangled again where its class is printed too
    print_function(printer, defined,
                   printer->owner->body->kind == BODY_CLASS ? name_of_code(defined) : target->text);
  return true;
}

// ---- Functions in expressions ----

// An expression has no room for declarations.
static void check_needs_no_declarations(Printer *printer) {
  const Body *body = printer->owner->body, *outer = printer->owner->outer->body;
  bool needs =
      body->reads_temporaries || (body->assigned_globals.count && outer->kind != BODY_MODULE);
  for (uint32_t i = 0; i < body->globals.count; i++)
    needs |= is_variable_outside(printer->owner, body->globals.items[i]->text);
  for (uint32_t slot = 0; slot < body->code->variables.count; slot++) {
    if (body->code->variables.items[slot].kind & VARIABLE_FREE && body->uses[slot] & USE_ASSIGNED)
      needs |= !printer->owner->iterable ||
               code_find_variable(outer->code, code_variable_name(body->code, slot),
                                  VARIABLE_FREE) != NONE;
  }
  if (needs)
    inexact(printer, "a lambda or comprehension that needs statements");
}

static void print_unspelt_function(Printer *printer, const Node *function) {
  inexact(printer, "a lambda or comprehension that needs statements");
  put_format(&printer->text, "FUNCTION[%s]", as_identifier(printer, name_of_code(function)));
}

void print_lambda(Printer *printer, const Node *function) {
  Owner owner, annotator;
  Signature signature = signature_of(printer, function, &annotator);
  if (strcmp(name_of_code(function), "<lambda>") != 0 || !owner_enter(printer, &owner, function)) {
    print_unspelt_function(printer, function);
    return;
  }
  const Node *statement = suite_only(&owner.body->statements);
  bool only_yields = node_is(statement, NODE_EXPRESSION) && owner.body->yields &&
                     !owner.body->code->version->has_exception_table;
  if (!owner.body->statements.first || node_is(statement, NODE_RETURN) || only_yields) {
    check_needs_no_declarations(printer);
    put(printer, header_parameter_count(&owner.body->code->header) ? "lambda " : "lambda");
    print_parameters(printer, &signature);
    check_all_printed(printer, &signature);
    put(printer, kid(statement, 0) ? ": " : ": None");
    if (kid(statement, 0))
      print_expression(printer, kid(statement, 0), LEVEL_TEST);
  } else {
    print_unspelt_function(printer, function);
  }
  owner_leave(printer);
}

static bool starts_with_its_argument(const Node *clause) {
  const Node *iterable =
      node_is(clause, NODE_FOR_CLAUSE) ? without_iterators(kid(clause, 0)) : NULL;
  return node_is(iterable, NODE_VARIABLE) && strcmp(iterable->text, ".0") == 0;
}

// A call's own brackets will do for a generator expression. An asynchronous comprehension is a
// coroutine, whose text implies the await.
bool print_called_comprehension(Printer *printer, const Node *call, Standing standing) {
  const Node *function = kid(call, 0), *argument = kid(call, 1);
  bool has_brackets = standing == STANDS_IN_BRACKETS;
  Owner owner;
  if (!node_is(call, NODE_CALL) || !node_is(function, NODE_FUNCTION) || call->kids.count != 2 ||
      !(function->object->code->header.flags & CO_COROUTINE) == (standing == STANDS_AWAITED) ||
      strcmp(name_of_code(function), "<lambda>") == 0 || !owner_enter(printer, &owner, function))
    return false;
  const Node *statement = suite_only(&owner.body->statements);
  bool is_generator = node_is(statement, NODE_ADD) && statement->makes == NODE_YIELD &&
                      starts_with_its_argument(kid(statement, 1));
  const Node *value = node_is(statement, NODE_RETURN) ? kid(statement, 0) : NULL;
  bool is_display = node_is(value, NODE_COMPREHENSION) && starts_with_its_argument(kid(value, 0));
  owner.iterable = without_iterators(argument);
  if (is_generator || is_display)
    check_needs_no_declarations(printer);

  if (is_generator) {
    put(printer, has_brackets ? "" : "(");
    print_comprehension(printer, statement, 1);
    put(printer, has_brackets ? "" : ")");
  } else if (is_display) {
    print_expression(printer, value, LEVEL_ATOM);
  }
  owner_leave(printer);
  return is_generator || is_display;
}

void print_root(Printer *printer) {
  const Body *body = printer->owner->body;
  const char *name = as_identifier(printer, object_text(body->code->header.name));
  if (body->kind == BODY_MODULE) {
    print_body(printer);
    return;
  }
  start_line(printer);
  if (body->kind == BODY_FUNCTION) {
    print_def(printer, name, &(Signature){0});
    return;
  }
  put(printer, "class ");
  print_name(printer, name);
  print_indented_body(printer);
}
