// The line of JSON that Ketting sends for each turn.
#pragma once

#include <algorithm>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

struct State {
    int turn, next;
    std::vector<int> alive;
    bool opening;
    int idle;
    std::vector<std::string> owners, points;
    long long time_ms;
};

// A field's value, or the items of its list. That is all the JSON that a state has.
inline std::vector<std::string> field(const std::string& line, const std::string& name) {
    auto key = line.find('"' + name + '"');
    if (key == std::string::npos) throw std::invalid_argument("a turn without " + name);
    auto start = line.find_first_not_of(": ", key + name.size() + 2);
    auto end = line.find_first_of(line.at(start) == '[' ? "]" : ",}", start);
    std::string value = line.substr(start, end - start);
    for (char mark : {'[', ',', '"'}) std::replace(value.begin(), value.end(), mark, ' ');

    std::istringstream words(value);
    std::vector<std::string> items;
    for (std::string word; words >> word;) items.push_back(word);
    return items;
}

inline State read_state(const std::string& line) {
    State state;
    state.turn = std::stoi(field(line, "turn").at(0));
    state.next = std::stoi(field(line, "next").at(0));
    for (const auto& seat : field(line, "alive")) state.alive.push_back(std::stoi(seat));
    state.opening = field(line, "opening").at(0) == "true";
    state.idle = std::stoi(field(line, "idle").at(0));
    state.owners = field(line, "owners");
    state.points = field(line, "points");
    state.time_ms = std::stoll(field(line, "time_ms").at(0));
    return state;
}
