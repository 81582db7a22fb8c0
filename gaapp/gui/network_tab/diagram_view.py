"""The network on show, drawn with its weights."""

from gaapp.gui.network_tab.diagram import Diagram
from gaapp.gui.network_tab.state import NetworkTabState
from gaapp.gui.network_tab.view import View
from gaapp.gui.widgets.layout import column
from gaapp.network.model import output_names


class DiagramView(View):
    """The page with the diagram.

    Once the layers or the data have been changed, it shows the network that the next run will have.
    """

    def __init__(self, state: NetworkTabState) -> None:
        super().__init__(state)
        self.diagram = Diagram()
        column(self.diagram, on=self.contents)

    def draw(self) -> None:
        state, network, dataset = self.state, self.state.network, self.state.dataset
        if network and (state.running or not state.follows_run or not state.layers_changed):
            if (model := network.model).network is not self.diagram.network:
                self.diagram.show_network(model.network, model.preparation.input_names, model.output_names)
        elif dataset is not None:
            inputs = tuple(
                name
                for column in dataset.columns
                for name in [f"{column.name} = {category}" for category in column.categories or ()] or [column.name]
            )
            outputs = output_names(dataset.classes, dataset.positive, dataset.label)
            remark = "its neurons will grow" * (state.settings.method == "grow")
            self.diagram.show_network(state.planned_shape, inputs, outputs, remark)
        else:
            self.diagram.show_network(None)
