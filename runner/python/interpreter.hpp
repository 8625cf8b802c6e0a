// These tools let C++ work inside the interpreter without ever crashing it.
#pragma once

#include <cxxabi.h>
#include <pybind11/pybind11.h>
#include <unistd.h>

#include <exception>

namespace snakeladder {

namespace py = pybind11;

// Lets other Python threads run during the work, which must touch no Python object.
template <typename Work>
void without_gil(Work work) {
  PyThreadState* const thread = PyEval_SaveThread();
  std::exception_ptr failure;
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  try {
    PyEval_RestoreThread(thread);
  } catch (const abi::__forced_unwind&) {
    // Python is exiting, and wants to end this daemon thread. Unwinding would release objects
    // without the GIL, so the thread sleeps until the process is gone.
    for (;;) {
      pause();
    }
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

// Imports numpy at its first use, so that a bot which needs none starts quickly.
inline py::handle numpy() {
  // An import may release the GIL, so it must not run under the lock of a static's initialiser.
  static py::handle module;
  if (!module) {
    module = py::module_::import("numpy").release();
  }
  return module;
}

// A new numpy array, for C++ to fill in place. It goes through the buffer protocol, since
// pybind11's own arrays need version 2.12 for numpy 2. So one build serves every numpy.
template <typename Item>
class NewArray {
 public:
  explicit NewArray(const py::tuple& shape)
      : array_(numpy().attr("empty")(shape, py::format_descriptor<Item>::format())),
        buffer_(array_.request(true)) {}

  Item* data() const { return static_cast<Item*>(buffer_.ptr); }
  py::object array() const { return array_; }

 private:
  py::buffer array_;
  py::buffer_info buffer_;
};

// Python can make an object and skip its __init__, and pybind11 would then hand out memory that
// was never written. Each class of the module has this caster, which refuses such an object.
template <typename Class>
class InitialisedOnly : public py::detail::type_caster_base<Class> {
 public:
  bool load(py::handle object, bool convert) {
    const py::detail::type_info* const type = this->typeinfo;
    if (PyObject_TypeCheck(object.ptr(), type->type) == 0) {
      return false;
    }
    auto* const instance = reinterpret_cast<py::detail::instance*>(object.ptr());
    if (!instance->get_value_and_holder(type).holder_constructed()) {
      throw py::type_error(std::string("this ") + type->type->tp_name + " was never initialised");
    }
    return py::detail::type_caster_base<Class>::load(object, convert);
  }
};

// Declares a class of the module. It cannot be pickled, and says so with the advice.
template <typename Class>
py::class_<Class> declare_class(py::module_& module, const char* name, const char* help,
                                const char* advice = "") {
  static_assert(std::is_base_of_v<InitialisedOnly<Class>, py::detail::make_caster<Class>>);
  py::class_<Class> declared(module, name, help, py::is_final());
  // Without this, the two oldest protocols of pickle would abort the process.
  declared.def("__reduce__", [=](const Class& /*self*/) {
    throw py::type_error(std::string("a ") + name + " cannot be pickled" + advice);
  });
  return declared;
}

}  // namespace snakeladder
