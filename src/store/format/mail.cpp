#include "store/format/mail.hpp"

#include "core/schema/binary.hpp"

namespace orrery::store {
namespace {

std::vector<MailRow> mail_in(const std::vector<Row>& rows) {
  std::vector<MailRow> mail;
  mail.reserve(rows.size());
  for (const Row& row : rows) mail.push_back({row.text(0), row.number(1), row.bytes(3), row.number(2)});
  return mail;
}

}  // namespace

Bytes encode_missive(const Missive& missive) {
  const Bytes plain = to_bytes(missive);
  Bytes data;
  ByteWriter out{data};
  out.fixed(hash_bytes(plain));
  out.raw(plain.data(), plain.size());
  return data;
}

Missive decode_missive(ByteView data) {
  ByteReader in{data};
  const auto checksum = in.fixed<std::uint64_t>();
  const ByteView plain = in.raw(in.remaining());
  if (hash_bytes(plain) != checksum) throw Error{Code::bad_data, "its mail has a wrong checksum"};
  return from_bytes<Missive>(plain);
}

std::vector<MailRow> read_all_mail(Catalog& catalog) {
  return mail_in(catalog.connection().query("SELECT * FROM orrery_mail ORDER BY place"));
}

std::vector<MailRow> read_mail(Catalog& catalog, NodeId node, std::span<const std::uint64_t> known) {
  std::string list = "{0";
  for (const std::uint64_t place : known) list += "," + std::to_string(place);
  return mail_in(catalog.connection().query(
      R"(SELECT orrery_mail.* FROM orrery_mail JOIN orrery_claims USING (world)
         WHERE node = $1 AND place NOT IN (SELECT unnest($2::bigint[])) ORDER BY place)",
      node, list + "}"));
}

Write mail_posted(const MailRow& row) {
  if (row.place != 0)
    return Write{"INSERT INTO orrery_mail VALUES ($1, $2, $3, $4)", row.world, row.id, row.place, row.data};
  return Write{"INSERT INTO orrery_mail VALUES ($1, $2, nextval('orrery_mail_places'), $3)", row.world,
               row.id, row.data};
}

Write mail_published(const MailRow& row, NodeId node, const std::string& topic) {
  return Write{R"(INSERT INTO orrery_mail SELECT world, $1, nextval('orrery_mail_places'), $2
                  FROM orrery_topics LEFT JOIN orrery_claims USING (world)
                  WHERE topic = $3 AND (node = $4 AND is_taken) IS NOT TRUE)",
               row.id, row.data, hash_text(topic), node};
}

Write mail_broadcast(const MailRow& row, NodeId node) {
  return Write{R"(INSERT INTO orrery_mail SELECT world, $1, nextval('orrery_mail_places'), $2
                  FROM orrery_claims WHERE is_loaded AND (node = $3 AND is_taken) IS NOT TRUE)",
               row.id, row.data, node};
}

Write mail_consumed(const MailRow& row) {
  return Write{"DELETE FROM orrery_mail WHERE world = $1 AND id = $2", row.world, row.id};
}

}  // namespace orrery::store
