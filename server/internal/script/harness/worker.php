<?php
// Runs the job on standard input, and leaves its reply in a file. launcher.go describes the exchange.

namespace Headrace;

function reply(string $kind, mixed $value): void
{
    $flags = JSON_INVALID_UTF8_SUBSTITUTE | JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES | JSON_THROW_ON_ERROR;
    file_put_contents(__DIR__ . "/../outcome", $kind . json_encode($value, $flags));
}

function fail(string $name, string $message, array $places): void
{
    $own = array_values(array_filter($places, fn ($place) => ($place["file"] ?? __FILE__) !== __FILE__));
    $stack = implode("\n", array_map(fn ($place) => "  at {$place["file"]}:{$place["line"]}", $own));
    $short = fn ($text) => str_replace(__DIR__ . DIRECTORY_SEPARATOR, "", $text);
    reply("E", ["name" => $name, "message" => $short($message), "stack" => $short("$name: $message\n$stack"), "line" => $own[0]["line"] ?? 0]);
}

// Turns JSON, decoded with objects, into what a parameter's type asks for.
function revive(mixed $value, ?\ReflectionType $type): mixed
{
    $name = $type instanceof \ReflectionNamedType ? $type->getName() : "mixed";
    if ($value === null || in_array($name, ["object", "stdClass"])) {
        return $value;
    }
    if (is_a($name, \DateTimeInterface::class, true)) {
        return $name === "DateTime" ? new \DateTime($value) : new \DateTimeImmutable($value);
    }
    if (is_subclass_of($name, \BackedEnum::class)) {
        return $name::from($value);
    }
    if (is_object($value) && class_exists($name)) {
        $class = new \ReflectionClass($name);
        $resource = $class->newInstanceWithoutConstructor();
        foreach ($class->getProperties() as $property) {
            if (isset($value->{$property->name})) {
                $property->setValue($resource, revive($value->{$property->name}, $property->getType()));
            }
        }
        return $resource;
    }
    if (is_object($value) && $name !== "array") {
        return $value;
    }
    return is_array($value) || is_object($value) ? arrays($value) : $value;
}

function arrays(mixed $value): mixed
{
    return is_array($value) || is_object($value) ? array_map(__FUNCTION__, (array) $value) : $value;
}

function call(object $request): mixed
{
    if (!function_exists($request->entry)) {
        throw new \BadFunctionCallException("the script has no function $request->entry");
    }
    $args = [];
    foreach ((new \ReflectionFunction($request->entry))->getParameters() as $param) {
        $value = $request->args->{$param->name} ?? null;
        if ($value === null && !$param->isOptional() && !$param->allowsNull()) {
            throw new \ArgumentCountError("the argument $param->name is missing");
        }
        if ($value !== null || !$param->isOptional()) {
            $args[$param->name] = revive($value, $param->getType());
        }
    }
    return ($request->entry)(...$args);
}

register_shutdown_function(function () {
    $last = error_get_last();
    if ($last && $last["type"] & (E_ERROR | E_COMPILE_ERROR | E_USER_ERROR)) {
        fail("FatalError", $last["message"], [$last]);
    }
});

try {
    $headraceRequest = json_decode(stream_get_contents(STDIN), flags: JSON_BIGINT_AS_STRING | JSON_THROW_ON_ERROR);
    require __DIR__ . DIRECTORY_SEPARATOR . "main.php";
    reply("R", call($headraceRequest));
} catch (\Throwable $error) {
    fail($error::class, $error->getMessage(), [["file" => $error->getFile(), "line" => $error->getLine()], ...$error->getTrace()]);
}
