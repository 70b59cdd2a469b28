// Template arithmetic: GLM moving particles under a few transforms.
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <vector>

static volatile float sink;

extern "C" void workload(long rounds) {
  std::vector<glm::vec3> places(200, glm::vec3(1, 2, 3)), speeds(200, glm::vec3(0.5F, -1, 0.25F));
  for (long round = 0; round < rounds; ++round) {
    const glm::mat4 turn = glm::rotate(glm::mat4(1), 0.01F * static_cast<float>(round), glm::vec3(0, 1, 0));
    for (size_t i = 0; i < places.size(); ++i) {
      const glm::vec3 pull = glm::normalize(glm::cross(places[i], speeds[i]) + glm::vec3(0.1F));
      speeds[i] = glm::mix(speeds[i], pull, 0.1F);
      places[i] = glm::clamp(glm::vec3(turn * glm::vec4(places[i] + speeds[i], 1)), -9.0F, 9.0F);
    }
  }
  sink = places[0].x;
}
