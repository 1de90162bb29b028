import { Page } from "../../components/layout";

export const Setup = () => <Page title="Setup">{null}</Page>;
