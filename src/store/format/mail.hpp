#pragma once

/// The table of what is on its way to a world. A row is written in its sender's commit, and deleted in its
/// receiver's. A sender's later row always has a higher place, also after the sender has changed nodes.

#include "host/missive.hpp"
#include "store/commons.hpp"
#include "store/format/catalog.hpp"

namespace orrery::store {

using detail::Missive;

struct MailRow {
  std::string world;
  std::uint64_t id = 0;  ///< Its sender's choice.
  Bytes data = {};
  std::uint64_t place = 0;
};

/// With a checksum.
Bytes encode_missive(const Missive& missive);
/// Throws `Code::bad_data`.
Missive decode_missive(ByteView data);

/// In the order of their places.
std::vector<MailRow> read_all_mail(Catalog& catalog);
/// For the worlds that the node has claimed, but for that at the `known` places.
std::vector<MailRow> read_mail(Catalog& catalog, NodeId node, std::span<const std::uint64_t> known);

/// With no place, it takes the next. That and the two that follow are for nodes.
Write mail_posted(const MailRow& row);
/// A row for each subscriber, or each loaded world, but for those that the node's host has taken.
Write mail_published(const MailRow& row, NodeId node, const std::string& topic);
Write mail_broadcast(const MailRow& row, NodeId node);
Write mail_consumed(const MailRow& row);

}  // namespace orrery::store
