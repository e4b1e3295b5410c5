<?php
// A script whose main reads another script's parameters from its tokens, without running it.

const SIMPLE = [
    "string" => ["type" => "string"],
    "int" => ["type" => "integer"],
    "float" => ["type" => "number"],
    "bool" => ["type" => "boolean"],
    "array" => ["type" => "array"],
    "object" => ["type" => "object"],
    "stdclass" => ["type" => "object"],
    "datetime" => ["type" => "string", "format" => "date-time"],
    "datetimeimmutable" => ["type" => "string", "format" => "date-time"],
    "datetimeinterface" => ["type" => "string", "format" => "date-time"],
    "mixed" => [],
];

function step(PhpToken $token): int
{
    return (int) $token->is(["(", "[", "{", "#[", '${']) - (int) $token->is([")", "]", "}"]);
}

// Splits the tokens inside the bracket at $open, at each $separator.
function split(array $tokens, int $open, string $separator): array
{
    $parts = [[]];
    for ($i = $open + 1, $depth = 1; ($depth += step($tokens[$i])) > 0; $i++) {
        if ($depth === 1 && $tokens[$i]->is($separator)) {
            $parts[] = [];
        } else {
            $parts[count($parts) - 1][] = $tokens[$i];
        }
    }
    return array_values(array_filter($parts));
}

// Returns a list of the value of tokens that spell a plain literal, or else an empty one.
function literal(array $tokens): array
{
    foreach ($tokens as $token) {
        $plain = $token->is([T_LNUMBER, T_DNUMBER, T_CONSTANT_ENCAPSED_STRING, "[", "]", ",", "=>", "-"]);
        if (!$plain && !in_array(strtolower($token->text), ["true", "false", "null"])) {
            return [];
        }
    }
    try {
        return $tokens ? [eval("return " . implode(" ", $tokens) . ";")] : [];
    } catch (Throwable) {
        return [];
    }
}

function param(array $tokens, array $enums): array
{
    $at = array_key_first(array_filter($tokens, fn ($token) => $token->is(T_VARIABLE)));
    $names = [];
    $nullable = false;
    $depth = 0;
    foreach (array_slice($tokens, 0, $at) as $token) {
        if (($depth += step($token)) > 0) {
            continue;
        } elseif ($token->is("?") || strtolower($token->text) === "null") {
            $nullable = true;
        } elseif ($token->is([T_STRING, T_ARRAY, T_NAME_QUALIFIED, T_NAME_FULLY_QUALIFIED])) {
            $names[] = basename(strtr($token->text, "\\", "/"));
        }
    }
    $name = count($names) === 1 ? $names[0] : "mixed";
    $schema = $enums[$name] ?? SIMPLE[strtolower($name)] ?? ["type" => "object", "resource" => $name];
    $param = ["name" => substr($tokens[$at]->text, 1), "schema" => $schema + ["nullable" => $nullable], "typed" => $names !== []];
    $param["hasDefault"] = count($tokens) > $at + 1 || $at > 0 && $tokens[$at - 1]->is(T_ELLIPSIS);
    foreach (literal(array_slice($tokens, $at + 2)) as $value) {
        $param["default"] = $value;
    }
    return $param;
}

function main(string $code)
{
    try {
        $tokens = array_values(array_filter(PhpToken::tokenize($code, TOKEN_PARSE), fn ($token) => !$token->isIgnorable()));
    } catch (CompileError $error) {
        return ["errors" => [["message" => $error->getMessage(), "line" => $error->getLine()]]];
    }
    $enums = $entries = [];
    $depth = 0;
    foreach ($tokens as $i => $token) {
        $depth += step($token);
        if ($depth === 0 && $token->is(T_ENUM) && $tokens[$i + 2]->is(":") && $tokens[$i + 4]->is("{")) {
            $cases = array_filter(split($tokens, $i + 4, ";"), fn ($part) => $part[0]->is(T_CASE));
            $values = array_merge(...array_map(fn ($case) => literal(array_slice($case, 3)), $cases));
            $enums[$tokens[$i + 1]->text] = (SIMPLE[$tokens[$i + 3]->text] ?? []) + ["enum" => $values];
        } elseif ($depth === 0 && $token->is(T_FUNCTION) && $tokens[$i + 1]->is(["main", "preprocessor"]) && $tokens[$i + 2]->is("(")) {
            $entries[$tokens[$i + 1]->text] = split($tokens, $i + 2, ",");
        }
    }
    return ["entries" => (object) array_map(fn ($params) => array_map(fn ($each) => param($each, $enums), $params), $entries)];
}
