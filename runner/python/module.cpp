#include <system_error>

#include "runner/base/release.hpp"
#include "runner/python/bindings.hpp"
#include "runner/python/canvas.hpp"

namespace snakeladder {
namespace {

// A message may quote a file's name or damaged data, so it need not be UTF-8.
void set_python_error(PyObject* type, std::string_view message) {
  const auto text = py::reinterpret_steal<py::object>(
      PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "backslashreplace"));
  PyErr_SetObject(type, text.ptr());
}

void translate_exception(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const std::invalid_argument& error) {
    set_python_error(PyExc_ValueError, error.what());
  } catch (const std::system_error& error) {
    set_python_error(PyExc_OSError, error.what());
  }
}

void bind_sights(py::module_& module) {
  for (const auto& [name, sight] : {std::pair{"EMPTY", Sight::empty},
                                    {"APPLE", Sight::apple},
                                    {"BODY", Sight::body},
                                    {"HEAD", Sight::head},
                                    {"OWN_BODY", Sight::own_body},
                                    {"OWN_HEAD", Sight::own_head},
                                    {"OWN_NECK", Sight::own_neck}}) {
    module.attr(name) = static_cast<int>(sight);
  }
}

}  // namespace

PYBIND11_MODULE(_native, module) {
  // The stubs have the signatures. pybind11's own would give every argument the type `object`.
  py::options options;
  options.disable_function_signatures();
  py::register_local_exception_translator(translate_exception);

  module.attr("__version__") = release();
  module.attr("ACTIONS") = command_letters;
  bind_sights(module);
  bind_game(module);
  bind_replay(module);
  bind_vector_env(module);
  bind_play(module);
}

}  // namespace snakeladder
