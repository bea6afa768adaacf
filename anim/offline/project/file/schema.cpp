#include <map>
#include <typeindex>

#include "analysis/analysis.h"
#include "project/file/spec_to_json.h"
#include "project/file/syntax.h"

namespace sinew {
namespace {

Json of_type(const char* type) {
    return Json::object().add("type", Json::string(type));
}

Json either(Json first, Json second) {
    return Json::object().add("anyOf", Json::array({std::move(first), std::move(second)}));
}

template <class Names>
Json one_of(const Names& names) {
    Json choices = Json::array();
    for (const auto& name : names) choices.items.push_back(Json::string(name));
    return Json::object().add("enum", std::move(choices));
}

/// Adds the short forms that `expand` accepts for one field of a spec.
template <class Spec>
Json with_field_shorthand(std::string_view field, Json schema) {
    if (std::is_same_v<Spec, NodeSpec> && field == "at") return either(of_type("number"), std::move(schema));
    const bool takes_boolean = (std::is_same_v<Spec, ParameterSpec> && field == "default") ||
                               (std::is_same_v<Spec, ClipSpec> && field == "additive");
    return takes_boolean ? either(of_type("boolean"), std::move(schema)) : schema;
}

class SchemaWriter {
public:
    Json definitions = Json::object();

    /// `field` names the definition of a spec that has none yet.
    template <class T>
    Json describe(std::string_view field) {
        if constexpr (std::is_same_v<T, bool>) {
            return of_type("boolean");
        } else if constexpr (std::is_arithmetic_v<T>) {
            return of_type(std::is_integral_v<T> ? "integer" : "number");
        } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, SourceSpec>) {
            return of_type("string");
        } else if constexpr (std::is_enum_v<T>) {
            return one_of(enum_names(T{}));
        } else if constexpr (is_glm_vector<T>) {
            const Json length = Json::number(T::length());
            return of_type("array").add("items", of_type("number")).add("minItems", length).add("maxItems", length);
        } else if constexpr (is_optional<T>) {
            return either(describe<typename T::value_type>(field), of_type("null"));
        } else if constexpr (std::is_same_v<T, std::vector<RoleSpec>>) {
            return of_type("object")
                .add("propertyNames", one_of(role_names()))
                .add("additionalProperties", either(of_type("string"), of_type("null")));
        } else if constexpr (is_list<T>) {
            Json list = of_type("array").add("items", describe<typename T::value_type>(field));
            return may_stand_alone<typename T::value_type> ? either(of_type("string"), list) : list;
        } else {
            return refer_to<T>(field);
        }
    }

    template <class Spec>
    Json describe_fields() {
        Json properties = Json::object();
        const auto describe_part = [&]<class Part>(const Part& defaults) {
            Part::fields([&](const char* name, auto member, const char* meaning) {
                if (properties.find(name) != nullptr) return;
                Json schema =
                    with_field_shorthand<Spec>(name, describe<std::remove_cvref_t<decltype(defaults.*member)>>(name));
                schema.add("description", Json::string(meaning));
                const Json initial = to_json(defaults.*member);
                if (!initial.text.empty() || !initial.items.empty()) schema.add("default", initial);
                properties.add(name, std::move(schema));
            });
        };
        const Spec plain{};
        for_each_part(plain, describe_part);
        if constexpr (std::is_same_v<Spec, NodeSpec>) {
            for (std::size_t kind = 0; kind < enum_names(NodeKind{}).size(); ++kind) {
                const NodeSettings settings = settings_for(static_cast<NodeKind>(kind));
                std::visit(describe_part, settings);
            }
        }
        Json schema = of_type("object").add("properties", std::move(properties));
        if (has_origin<Spec>) schema.add("patternProperties", Json::object().add("^\\$", Json::boolean(true)));
        return schema.add("additionalProperties", Json::boolean(false));
    }

private:
    template <class Spec>
    Json refer_to(std::string_view field) {
        std::string name(std::is_same_v<Spec, NodeSpec> ? "node" : std::is_same_v<Spec, InputSpec> ? "input" : field);
        while (definitions.find(name) != nullptr) name += '_';
        const auto [entry, is_new] = names_.emplace(typeid(Spec), name);
        if (is_new) {
            definitions.add(name, {});
            Json schema = describe_fields<Spec>();
            if (!string_field<Spec>.empty() || std::is_same_v<Spec, ConditionSpec>) {
                schema = either(of_type("string"), std::move(schema));
            }
            if (std::is_same_v<Spec, InputSpec>) schema.find("anyOf")->items.push_back(of_type("number"));
            replace_value(*definitions.find(name), std::move(schema));
        }
        return Json::object().add("$ref", Json::string("#/$defs/" + entry->second));
    }

    std::map<std::type_index, std::string> names_;
};

}  // namespace

std::string character_file_schema() {
    SchemaWriter writer;
    Json schema = Json::object()
                      .add("$schema", Json::string("https://json-schema.org/draft/2020-12/schema"))
                      .add("title", Json::string("Sinew character file"));
    const Json fields = writer.describe_fields<CharacterFile>();
    schema.items.insert(schema.items.end(), fields.items.begin(), fields.items.end());
    return format_json(schema.add("$defs", std::move(writer.definitions)));
}

}  // namespace sinew
