#include "src/engine/sphere_contacts.hpp"

#include <algorithm>

#include "src/config/potentials.hpp"

namespace seston {

SphereContacts::SphereContacts(const Model& model, const Domain& domain,
                               const Buffer<BodyParams>& rules, const Buffer<BodyState>& states,
                               const Buffer<BodySums>& sums, float scale)
    : body_count_(static_cast<Index>(states.size())),
      contacts_(domain.device, model.contacts),
      cells_(domain.device) {
  if (model.contacts.empty()) return;
  const ItemRange own = domain.ranks.own_range(body_count_);
  view_ = {.params = rules.data(),
           .states = states.data(),
           .share = {own.first, own.size},
           .contacts = contacts_.data(),
           .type_count = static_cast<Index>(model.types.size()),
           .row_length = static_cast<Index>(model.contacts_of(0).size()),
           .grid = {{model.box, model.periodic}, {1, 1, 1}},
           .sums = sums.data(),
           .scale = scale};
  for (std::size_t k = 0; k < model.contacts.size(); ++k) {
    double& cutoff =
        k % view_.row_length < view_.type_count ? view_.particle_cutoff : view_.sphere_cutoff;
    cutoff = std::max(cutoff, model.contacts[k].cutoff());
  }
  const double cutoff = std::max(view_.particle_cutoff, view_.sphere_cutoff);
  if (cutoff == 0) return;
  const double cell_size = std::max(cutoff, mean_spacing(model.box, body_count_));
  // A GPU tries all pairs of a few spheres in less time than it takes to sort them.
  const bool tries_all =
      domain.device.is_gpu() && view_.particle_cutoff == 0 && body_count_ <= 1024;
  if (tries_all) items_per_sphere_ = 256;
  for (int a = 0; a < 3 && !tries_all; ++a)
    view_.grid.counts[a] = std::max(int(model.box[a] / cell_size), 1);
  sort();
  view_.cells = cells_.view();
}

void SphereContacts::update() {
  if (product(view_.grid.counts) > 1) sort();
}

void SphereContacts::sort() {
  cells_.sort(body_count_, static_cast<Index>(product(view_.grid.counts)),
              SphereKeys{view_.states, view_.params, view_.grid}, 1);
}

}  // namespace seston
